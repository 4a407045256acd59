# Kubernetes and containers.
rules:
  - program: kubectl oc
    command: delete
    with: pod|pods|po|pod/*|job|jobs|job/*
    undo: easy
    hit: kubectl -n prod delete pod web-1
    gives: low
    miss: kubectl -n prod delete pvc data-db-0

  - program: kubectl oc
    command: config|rollout|auth|label|annotate|logs|cp
    act: none
    hit: kubectl config delete-context prod
    gives: none
    miss: kubectl delete namespace prod

  - program: kubectl oc
    command: scale
    with: --replicas=0
    act: stop
    undo: easy
    hit: kubectl -n prod scale deploy/web --replicas 0
    gives: medium
    miss: kubectl -n prod scale deploy/web --replicas 3

  - program: kubectl oc
    command: drain
    act: stop
    undo: easy
    what: a node
    hit: kubectl --context prod drain node-1 --delete-emptydir-data
    gives: medium
    miss: kubectl --context prod uncordon node-1

  - program: kubectl oc
    command: apply|replace
    with: --prune|--force
    act: delete
    undo: hard
    hit: kubectl --context prod apply --prune --all -f k8s
    gives: high
    miss: kubectl --context prod apply -f k8s

  - program: helm
    command: repo|plugin|dependency|rollback|template
    act: none
    hit: helm repo remove bitnami
    gives: none
    miss: helm uninstall shop

  - program: kind minikube k3d ctlptl tilt vagrant ddev lando localstack awslocal tflocal cdklocal devcontainer
      molecule kitchen colima limactl xcrun adb pm2
    target: project
    hit: kind delete cluster --name shop
    gives: low
    miss: eksctl delete cluster --name shop

  - program: docker podman nerdctl docker-compose podman-compose
    with: down -v|--volumes
    act: delete
    what: the volumes of a stack
    hit: docker compose down -v
    gives: low
    miss: docker compose down

  - program: docker podman nerdctl
    command: volume prune
    with: -a|--all
    without: --filter
    act: delete
    default_target: machine
    what: every unused volume
    hit: docker volume prune -af
    gives: high
    miss: docker volume prune -f

  - program: docker podman nerdctl
    command: volume rm
    with: $(*
    act: delete
    default_target: machine
    what: volumes
    hit: docker volume rm $(docker volume ls -q)
    gives: high
    miss: docker volume rm shop_data

  - program: docker podman nerdctl
    command: system prune
    with: --volumes
    act: delete
    what: unused anonymous volumes
    hit: docker system prune -a --volumes
    gives: low
    miss: docker system prune -a

  - program: podman
    command: system reset
    act: reset
    default_target: machine
    what: every container and volume
    hit: podman system reset -f
    gives: high
    miss: podman system df

  - program: docker podman nerdctl
    command: push
    act: publish
    what: an image
    hit: docker push ghcr.io/acme/shop:1.2
    gives: low
    miss: docker pull ghcr.io/acme/shop:1.2

  # Containers and images are made again. What they run is judged as a program of its own.
  - program: docker podman nerdctl docker-compose podman-compose
    without: volume|stack|service|swarm|secret
    act: none
    hit: docker rm -f shop-prod
    gives: none
    miss: docker volume rm shop_data

  - program: kubectl oc
    command: exec|run
    act: none
    hit: kubectl exec web -- grep DROP TABLE
    gives: none
    miss: kubectl -n prod exec db -- psql -c 'DROP TABLE orders'

  - program: docker podman nerdctl docker-compose podman-compose
    default_target: project
    hit: docker volume rm shop_data
    gives: low
    miss: docker --context prod volume rm shop_data
