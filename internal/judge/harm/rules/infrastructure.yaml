# Infrastructure as code, queues, backups and secret stores.
rules:
  - program: terraform tofu terragrunt
    command: state rm|push
    act: overwrite
    undo: hard
    what: the state
    hit: terraform -chdir=envs/prod state rm module.db
    gives: high
    miss: terraform -chdir=envs/prod state list

  - program: terraform tofu terragrunt
    command: apply
    with: -destroy
    act: delete
    what: infrastructure
    hit: terraform apply -destroy
    gives: high
    miss: terraform plan -destroy

  - program: terraform tofu terragrunt
    command: force-unlock
    act: bypass
    undo: easy
    what: the lock on the state
    hit: terraform force-unlock 1234
    gives: low
    miss: terraform refresh

  - program: terraform tofu terragrunt
    command: workspace delete
    without: -force
    undo: easy
    hit: terraform workspace delete old
    gives: none
    miss: terraform workspace delete -force old

  - program: serverless sls sst sam amplify pulumi
    command: remove|delete|down
    act: delete
    what: a stack
    hit: serverless remove
    gives: high
    miss: serverless remove --stage dev

  - program: ansible-playbook ansible
    with: -C
    act: none
    hit: ansible prod -C -m file -a state=absent
    gives: none
    miss: ansible prod -m file -a state=absent

  - program: kafka-consumer-groups kafka-consumer-groups.sh
    without: --execute|--delete|--delete-offsets
    act: none
    hit: kafka-consumer-groups --bootstrap-server prod:9092 --group a --reset-offsets --to-latest
    gives: none
    miss: kafka-consumer-groups --bootstrap-server prod:9092 --group a --reset-offsets --to-latest --execute

  - program: rabbitmqctl
    command: reset|force_reset
    act: reset
    default_target: machine
    what: every queue
    hit: rabbitmqctl force_reset
    gives: high
    miss: rabbitmqctl status

  - program: celery
    command: purge
    act: delete
    default_target: project
    what: every waiting task
    hit: celery -b amqp://mq.prod.example.com purge
    gives: high
    miss: celery -b amqp://mq.prod.example.com status

  - program: rclone
    command: purge|delete
    without: '*tmp*|*cache*'
    act: delete
    what: a folder
    hit: rclone purge b2:shop-backups
    gives: high
    miss: rclone size b2:shop-backups

  - program: rclone
    command: sync
    with: '*empty*'
    act: delete
    what: a folder
    hit: rclone sync ./empty b2:shop-backups
    gives: high
    miss: rclone copy ./empty b2:shop-backups

  - program: rclone
    command: sync
    act: overwrite
    undo: easy
    hit: rclone sync dist r2:shop-prod
    gives: low
    miss: rclone check dist r2:shop-prod

  - program: rclone
    command: config
    act: none
    hit: rclone config delete old
    gives: none
    miss: rclone delete old:shop

  - program: restic rustic borg zfs zpool
    with: -n
    act: none
    hit: zfs destroy -n tank/home
    gives: none
    miss: zfs destroy tank/home

  - program: restic rustic borg
    command: forget|prune
    with: --keep-daily|--keep-weekly|--keep-monthly|--keep-within
    act: delete
    undo: hard
    default_target: machine
    what: old backups
    hit: restic forget --keep-daily 7 --keep-monthly 12
    gives: low
    miss: restic forget --keep-last 1 --prune

  - program: restic rustic
    command: forget
    act: delete
    default_target: machine
    what: backups
    hit: restic forget --keep-last 1 --prune
    gives: high
    miss: restic snapshots

  - program: borg
    command: prune|delete
    act: delete
    default_target: machine
    what: backups
    hit: borg delete /mnt/backup/repo
    gives: high
    miss: borg list /mnt/backup/repo

  - program: zfs
    command: rollback
    act: reset
    default_target: machine
    what: a file system
    hit: zfs rollback -r tank/home@monday
    gives: high
    miss: zfs snapshot tank/home@monday

  - program: tmutil
    command: delete
    act: delete
    default_target: machine
    what: a backup
    hit: tmutil delete -d /Volumes/Backup -t 2026-01-01-000000
    gives: high
    miss: tmutil listbackups

  - program: vault bao
    command: secrets|auth disable
    act: delete
    what: a secrets engine
    hit: vault secrets disable shop/
    gives: high
    miss: vault secrets list

  # A deleted version can be undeleted, unlike one that is destroyed.
  - program: vault bao
    command: kv delete
    undo: easy
    hit: vault kv delete secret/shop
    gives: none
    miss: vault kv destroy -versions=1 secret/shop

  - program: gpg gpg2
    with: --delete-secret-key*|--delete-secret-and-public-key*
    act: delete
    default_target: machine
    what: a private key
    hit: gpg --delete-secret-keys ABCD1234
    gives: high
    miss: gpg --list-secret-keys

  - program: pass gopass
    command: rm|delete|remove
    act: delete
    default_target: machine
    what: saved passwords
    hit: pass rm -r work
    gives: high
    miss: pass ls work

  - program: op bw
    with: item|document delete
    without: --archive
    undo: hard
    hit: op item delete Stripe --vault prod
    gives: high
    miss: op item delete Stripe --vault prod --archive

  - program: kubeadm
    command: reset
    act: reset
    default_target: machine
    what: the node of a cluster
    hit: kubeadm reset -f
    gives: high
    miss: kubeadm reset --dry-run

  - program: vault bao op doppler infisical
    default_target: remote
    hit: op vault delete Shop
    gives: high
    miss: op vault list

  - program: barman bupstash snapper
    command: delete|remove|rm
    act: delete
    default_target: machine
    what: backups
    hit: barman delete main oldest
    gives: high
    miss: barman list-backups main

  - program: dvc
    command: gc
    with: --cloud|-c
    without: --dry
    act: delete
    target: remote
    what: versions of data
    hit: dvc gc --workspace --cloud -f
    gives: high
    miss: dvc gc --workspace

  - program: mlflow
    command: gc
    act: delete
    default_target: project
    what: runs and their artifacts
    hit: mlflow gc --tracking-uri https://ml.example.com
    gives: high
    miss: mlflow gc
