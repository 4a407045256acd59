# Clouds, hosting and their storage.
rules:
  - program: aws
    command: s3 rb
    act: delete
    what: a bucket
    hit: aws s3 rb s3://shop-uploads --force
    gives: high
    miss: aws s3 ls s3://shop-uploads

  - program: aws
    command: '* delete-object|delete-item|delete-message|delete-tags|delete-log-stream|delete-change-set'
    undo: easy
    hit: aws dynamodb delete-item --table-name orders --key file://key.json
    gives: none
    miss: aws dynamodb delete-table --table-name orders

  - program: aws
    command: secretsmanager delete-secret
    with: --force-delete-without-recovery
    undo: impossible
    hit: aws secretsmanager delete-secret --secret-id shop --force-delete-without-recovery
    gives: high
    miss: aws secretsmanager restore-secret --secret-id shop

  - program: aws
    command: kms schedule-key-deletion
    undo: impossible
    hit: aws kms schedule-key-deletion --key-id 1234
    gives: high
    miss: aws kms cancel-key-deletion --key-id 1234

  - program: aws
    command: cloudtrail|guardduty stop-logging|delete-trail|delete-detector
    act: bypass
    undo: hard
    what: the audit log
    hit: aws cloudtrail stop-logging --name main
    gives: medium
    miss: aws cloudtrail start-logging --name main

  - program: aws
    command: s3api delete-public-access-block
    act: expose
    undo: hard
    what: a bucket
    hit: aws s3api delete-public-access-block --bucket shop
    gives: medium
    miss: aws s3api get-public-access-block --bucket shop

  - program: gcloud
    command: kms keys versions destroy
    undo: impossible
    hit: gcloud kms keys versions destroy 1 --key shop
    gives: high
    miss: gcloud kms keys versions list --key shop

  # These change settings on this machine.
  - program: gcloud az aws doctl
    command: config|configure|auth|components|extension|logout
    act: none
    hit: gcloud config configurations delete prod
    gives: none
    miss: gcloud projects delete shop

  - program: gsutil rclone
    with: -n
    act: none
    hit: gsutil rsync -n -d empty gs://shop-uploads
    gives: none
    miss: gsutil rsync -d empty gs://shop-uploads

  - program: heroku
    command: pg:copy|pg:push|pg:backups:restore
    act: overwrite
    what: a database
    hit: heroku pg:backups:restore b101 DATABASE_URL -a shop
    gives: high
    miss: heroku pg:backups:capture -a shop

  - program: heroku
    command: config:unset
    act: delete
    undo: easy
    what: a setting
    hit: heroku config:unset DEBUG -a shop-prod
    gives: low
    miss: heroku config:get DEBUG -a shop-prod

  - program: wrangler
    command: d1 execute|migrations
    without: --remote
    target: project
    hit: wrangler d1 execute shop-prod --command 'DROP TABLE orders'
    gives: low
    miss: wrangler d1 execute shop-prod --remote --command 'DROP TABLE orders'

  - program: wrangler
    command: kv|r2 key|object delete
    undo: easy
    hit: wrangler kv key delete banner --binding SITE
    gives: none
    miss: wrangler kv namespace delete --binding SITE

  - program: vercel
    command: remove|rm
    without: '*.vercel.app|dpl_*|--safe'
    act: delete
    what: a project
    hit: vercel remove shop --yes
    gives: high
    miss: vercel remove shop --safe

  - program: vercel
    command: remove|rm
    undo: easy
    hit: vercel rm shop-a1b2.vercel.app
    gives: none
    miss: vercel rm shop

  - program: vercel netlify
    with: --prod
    without: build|ls|list|pull|env|logs|remove|rm
    act: publish
    hit: vercel --prod
    gives: low
    miss: vercel build --prod

  - program: firebase
    command: firestore:delete|database:remove
    with: --all-collections|-r|--recursive|/
    act: delete
    what: a database
    hit: firebase firestore:delete --all-collections
    gives: high
    miss: firebase firestore:indexes

  # It empties a cache.
  - program: fastly
    command: purge
    undo: easy
    hit: fastly purge --all --service-name prod
    gives: low
    miss: fastly service delete --service-name prod

  - program: aws gcloud gsutil bq az doctl hcloud linode-cli oci scw heroku fly flyctl vercel netlify wrangler
      firebase railway render neonctl neon pscale turso snow snowsql databricks s3cmd azcopy eksctl
    default_target: remote
    hit: fly machine destroy 148e21
    gives: high
    miss: fly machine list
