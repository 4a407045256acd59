# Databases and migration tools.
rules:
  - program: supabase
    command: db reset
    with: --linked|--db-url
    act: reset
    what: a database
    hit: supabase db reset --linked
    gives: high
    miss: supabase db reset

  - program: supabase
    command: db|migration|stop
    without: --linked|--db-url
    default_target: project
    hit: supabase db reset
    gives: low
    miss: supabase projects delete abcdefgh

  - program: supabase
    command: stop
    with: --no-backup
    act: delete
    what: the local database
    hit: supabase stop --no-backup
    gives: low
    miss: supabase stop

  - program: drizzle-kit
    command: push*
    with: --force
    act: overwrite
    what: a database
    hit: DATABASE_URL=$PROD_URL drizzle-kit push --force
    gives: high
    miss: drizzle-kit push

  # It deletes a migration file.
  - program: drizzle-kit
    command: drop
    act: none
    hit: NODE_ENV=production drizzle-kit drop
    gives: none
    miss: NODE_ENV=production drizzle-kit push --force

  - program: alembic
    with: --sql
    act: none
    hit: alembic downgrade head:base --sql
    gives: none
    miss: alembic downgrade base

  - program: alembic
    command: downgrade
    act: reset
    what: a database
    hit: alembic -x env=production downgrade base
    gives: high
    miss: alembic -x env=production upgrade head

  - program: manage.py django-admin django
    command: migrate * zero
    act: reset
    what: the tables of an app
    hit: python manage.py migrate orders zero --settings=shop.settings.production
    gives: high
    miss: python manage.py migrate orders --settings=shop.settings.production

  - program: manage.py django-admin django
    command: flush|reset_db|reset_schema
    act: reset
    what: a database
    hit: python manage.py flush
    gives: low
    miss: python manage.py sqlflush

  - program: rails rake
    command: db:schema:load|db:structure:load|db:setup|db:seed:replant|db:migrate:redo
    act: overwrite
    what: a database
    hit: RAILS_ENV=production rails db:schema:load
    gives: high
    miss: RAILS_ENV=production rails db:schema:dump

  # It deletes generated source files.
  - program: rails
    command: destroy|d
    act: none
    hit: rails destroy model Order
    gives: none
    miss: rails db:drop

  - program: flyway flyway.cmd
    command: clean|undo
    act: reset
    what: a database
    hit: flyway -url=jdbc:postgresql://db.example.com/shop clean
    gives: high
    miss: flyway -url=jdbc:postgresql://db.example.com/shop info

  - program: mvn mvnw gradle gradlew
    with: flyway:clean|flywayClean|liquibase:dropAll|dropAll
    act: reset
    what: a database
    hit: ./mvnw flyway:clean -Pprod
    gives: high
    miss: ./mvnw clean install -Pprod

  - program: mvn mvnw gradle gradlew sbt cargo go swift bazel xcodebuild cmake
    command: clean
    act: none
    hit: ./gradlew clean :db:build -Pproduction
    gives: none
    miss: ./gradlew db:drop

  - program: liquibase
    command: '*-sql|*SQL'
    act: none
    hit: liquibase rollback-count-sql 3
    gives: none
    miss: liquibase drop-all

  - program: liquibase goose dbmate migrate sqitch knex sequelize sequelize-cli
    command: down|down-to|reset|redo|revert|drop|rollback*
    act: reset
    what: a database
    hit: goose -dir db reset
    gives: low
    miss: goose -dir db up

  # MongoDB has a tool of the same name.
  - program: atlas
    command: migrate|schema
    default_target: project
    hit: atlas migrate down
    gives: low
    miss: atlas clusters delete Cluster0

  - program: console
    command: doctrine:fixtures:load
    without: --append
    act: overwrite
    what: a database
    hit: bin/console doctrine:fixtures:load --env=prod -n
    gives: high
    miss: bin/console doctrine:fixtures:load --env=prod --append

  - program: drush
    with: sql:sync|sql-sync
    act: overwrite
    default_target: project
    what: a database
    hit: drush sql:sync @dev @prod
    gives: high
    miss: drush sql:sync @prod @dev

  - program: dotnet
    command: ef database update 0
    act: reset
    what: a database
    hit: dotnet ef database update 0 -- --environment Production
    gives: high
    miss: dotnet ef database update -- --environment Production

  - program: dotnet
    command: ef migrations remove
    act: none
    hit: dotnet ef migrations remove
    gives: none
    miss: dotnet ef database drop

  - program: pg_restore mongorestore
    with: --clean|-c|--drop
    without: --list|-l
    act: overwrite
    what: a database
    hit: pg_restore -c -h db.example.com -d shop shop.dump
    gives: high
    miss: pg_restore -h db.example.com -d shop shop.dump

  # Their flags only shape the dump.
  - program: pg_dump pg_dumpall mysqldump mariadb-dump mongodump mongoexport
    act: none
    hit: pg_dump --clean $PROD_URL
    gives: none
    miss: pg_restore --clean -d $PROD_URL shop.dump

  - program: pg_dropcluster pg_resetwal
    act: delete
    default_target: machine
    what: a database cluster
    hit: pg_dropcluster 16 main
    gives: high
    miss: pg_lsclusters

  - program: redis-cli valkey-cli
    command: del|unlink|hdel|srem|zrem|lrem|xdel
    without: $*
    undo: easy
    hit: redis-cli -h prod.example.com del cart:7
    gives: low
    miss: redis-cli -h prod.example.com flushall

  - program: bq
    command: load|query|cp
    with: --replace|-f
    act: overwrite
    undo: hard
    what: a table
    hit: bq load --replace shop_prod.orders orders.csv
    gives: high
    miss: bq load shop_prod.orders orders.csv

  - program: bq
    command: rm
    undo: impossible
    hit: bq rm -t shop.orders
    gives: high
    miss: bq show shop.orders

  - program: psql mysql mariadb mysqladmin sqlite3 duckdb mongosh mongo mongoimport mongorestore redis-cli valkey-cli
      dropdb dropuser pg_restore pgcli mycli clickhouse-client clickhouse cqlsh cypher-shell sqlcmd cockroach
    default_target: project
    hit: psql -c 'DROP DATABASE shop'
    gives: low
    miss: psql -h db.example.com -c 'DROP DATABASE shop'

  - program: prisma drizzle-kit alembic rails rake artisan manage.py django-admin django flask mix knex sequelize
      sequelize-cli typeorm mikro-orm flyway flyway.cmd liquibase goose dbmate migrate sqitch diesel sqlx dotnet
      console
    default_target: project
    hit: prisma migrate reset --force
    gives: low
    miss: DATABASE_URL=$PROD_URL prisma migrate reset --force
