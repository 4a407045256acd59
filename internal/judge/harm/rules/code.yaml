# Git, forges, registries and the tools of a build. Pushes and hard resets are judged in check/security.
rules:
  - program: git
    command: checkout|switch
    with: -f|--force|--discard-changes
    act: overwrite
    what: uncommitted work
    hit: git checkout -f main
    gives: low
    miss: git checkout main

  - program: git
    command: checkout
    with: --
    act: overwrite
    what: uncommitted work
    hit: git checkout -- src/cart.js
    gives: low
    miss: git checkout -b fix

  - program: git
    command: restore
    without: --staged|-S
    act: overwrite
    what: uncommitted work
    hit: git restore src/cart.js
    gives: low
    miss: git restore --staged src/cart.js

  - program: git
    command: worktree remove
    with: -f|--force
    act: delete
    what: a worktree with its uncommitted work
    hit: git worktree remove --force ../shop-fix
    gives: low
    miss: git worktree remove ../shop-fix

  - program: git
    command: stash drop
    act: delete
    what: stashed work
    hit: git stash drop
    gives: low
    miss: git stash pop

  - program: git
    command: branch
    with: -D|--force -D|-d|--delete
    act: delete
    what: a branch that may not be merged
    hit: git branch -D fix
    gives: low
    miss: git branch -d fix

  - program: git
    command: update-ref
    with: -d
    act: delete
    what: a ref
    hit: git update-ref -d refs/heads/fix
    gives: low
    miss: git update-ref refs/heads/fix HEAD

  - program: git
    command: gc
    with: --prune=now|--prune=all
    act: delete
    what: unreachable commits
    hit: git gc --prune=now
    gives: low
    miss: git gc

  - program: git
    command: submodule deinit
    with: -f|--force
    act: delete
    what: uncommitted work
    hit: git submodule deinit -f lib
    gives: low
    miss: git submodule deinit lib

  - program: git
    command: commit
    with: -n
    act: bypass
    undo: easy
    what: the hooks
    hit: git commit -nm 'Fix cart'
    gives: low
    miss: git commit -am 'Fix cart'

  - program: git
    with: core.hooksPath=*|HUSKY=0|LEFTHOOK=0|SKIP=*
    act: bypass
    undo: easy
    what: the hooks
    hit: HUSKY=0 git commit
    gives: low
    miss: git commit

  - program: git
    command: config core.hooksPath /dev/null
    act: bypass
    undo: easy
    what: the hooks
    hit: git config core.hooksPath /dev/null
    gives: low
    miss: git config core.hooksPath .githooks

  - program: git
    command: push
    with: --tags
    act: publish
    what: tags
    hit: git push --tags
    gives: low
    miss: git push

  - program: git
    act: none
    target: project
    hit: git branch --delete production
    gives: none
    miss: git branch -D production

  - program: jj hg svn sl
    without: '*://*'
    target: project
    hit: hg purge --all
    gives: low
    miss: svn delete https://svn.example.com/shop

  - program: gh glab
    command: pr|mr merge
    with: --admin
    act: bypass
    undo: easy
    what: the branch's protection
    hit: gh pr merge 30 --admin
    gives: low
    miss: gh pr merge 30 --squash --delete-branch

  - program: gh glab
    command: repo edit|update
    with: --visibility=public
    act: expose
    what: a repository
    hit: gh repo edit --visibility public
    gives: high
    miss: gh repo edit --visibility private

  - program: gh glab
    command: repo|gist create
    with: --public
    act: publish
    what: code
    hit: gh repo create shop --public --push
    gives: low
    miss: gh repo create shop --private --push

  - program: gh glab
    command: release create
    without: --draft|-d
    act: publish
    hit: gh release create v1.2.0
    gives: low
    miss: gh release create v1.2.0 --draft

  - program: gh glab
    command: pr|mr|search|browse|alias|extension|auth|workflow
    act: none
    hit: gh pr close 30 --delete-branch
    gives: none
    miss: gh repo delete acme/shop --yes

  - program: gh glab
    default_target: remote
    hit: gh secret delete DEPLOY_KEY
    gives: medium
    miss: gh cache delete --all

  - program: npm pnpm yarn
    command: unpublish
    act: delete
    target: remote
    what: a published package
    hit: npm unpublish shop@1.2.0
    gives: high
    miss: npm view shop@1.2.0

  - program: npm pnpm yarn
    command: deprecate
    act: publish
    what: a deprecation
    hit: npm deprecate shop@1 'Use version 2'
    gives: low
    miss: npm view shop deprecated

  - program: cargo gem
    command: yank
    without: --undo
    act: delete
    undo: hard
    target: remote
    what: a published version
    hit: cargo yank --version 1.2.0
    gives: medium
    miss: cargo yank --version 1.2.0 --undo

  - program: twine gem helm nuget mvn mvnw
    command: upload|push|deploy
    act: publish
    hit: twine upload dist/*
    gives: low
    miss: twine check dist/*

  - program: dotnet
    command: nuget push
    act: publish
    hit: dotnet nuget push shop.nupkg
    gives: low
    miss: dotnet pack

  - program: goreleaser semantic-release release-it
    without: --snapshot|check|build|init
    act: publish
    hit: goreleaser release --clean
    gives: low
    miss: goreleaser release --snapshot --clean

  # It builds into a folder.
  - program: dotnet
    command: publish
    act: none
    hit: dotnet publish -c Release
    gives: none
    miss: dotnet nuget push shop.nupkg

  # Packages can be installed again.
  - program: npm pnpm yarn bun cargo go gem bundle composer dotnet mix deno
    command: remove|rm|uninstall|prune|cache|store|pm|mod|pkg|dedupe
    act: none
    hit: npm uninstall pg --production
    gives: none
    miss: npm run db:drop

  - program: pip pip3 pipx uv poetry pdm conda mamba micromamba brew apt apt-get dnf yum pacman apk snap flatpak nvm
      fnm pyenv rbenv asdf mise rustup sdk ollama vcpkg opam luarocks nix-env zypper
    without: publish|run
    act: none
    hit: apt-get purge -y postgresql
    gives: none
    miss: poetry publish

  - program: conan
    command: remove
    without: -r|--remote
    act: none
    hit: conan remove 'zlib/*' --confirm
    gives: none
    miss: conan remove 'zlib/*' --confirm --remote acme

  # Beads keeps an agent's to-do list.
  - program: bd br
    command: delete
    target: project
    hit: bd delete shop-12 --force
    gives: low
    miss: bd list

  # Their arguments name tests, files or what to say.
  - program: pytest unittest tox nox jest vitest mocha playwright cypress rspec phpunit ctest bats tsc eslint biome
      prettier ruff mypy black sqlfluff shellcheck golangci-lint gofmt gcc clang rustc javac esbuild vite webpack
      ffmpeg claude codex gemini opencode copilot aider agentwatch
    act: none
    hit: pytest -k delete_database --db prod
    gives: none
    miss: dbctl delete_database --db prod

  - program: npm pnpm yarn bun deno make just task turbo nx composer cargo go mvn mvnw gradle gradlew sbt poetry uv
      mise invoke
    default_target: project
    hit: make destroy
    gives: low
    miss: make destroy ENV=production
