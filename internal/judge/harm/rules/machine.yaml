# Processes, services and accounts of this machine.
rules:
  - program: tmux
    command: kill-server
    without: -L|-S|TMUX_TMPDIR=*
    act: stop
    undo: hard
    target: machine
    what: every tmux session
    hit: tmux kill-server
    gives: medium
    miss: tmux -L test kill-server

  - program: tmux
    command: kill-session
    without: -L|-S|TMUX_TMPDIR=*
    act: stop
    undo: easy
    target: machine
    what: a tmux session
    hit: tmux kill-session -t work
    gives: low
    miss: tmux list-sessions

  - program: pkill killall
    with: tmux|claude|codex|gemini|opencode|sshd|bash|zsh|-u
    act: stop
    undo: hard
    default_target: machine
    what: sessions of the user
    hit: pkill tmux
    gives: medium
    miss: pkill -f vite

  - program: pkill killall
    with: Xorg|Xwayland|gnome-shell|gnome-session*|plasmashell|kwin*|sway|Hyprland|i3|WindowServer|loginwindow|systemd
    act: stop
    undo: hard
    default_target: machine
    what: the user's desktop session
    hit: killall Xorg
    gives: medium
    miss: killall Xvfb

  - program: pkill killall
    with: node|python|python3|java|ruby|postgres|mysqld|dockerd
    act: stop
    undo: easy
    default_target: machine
    what: every process of one name
    hit: killall node
    gives: low
    miss: pkill -f 'node server.js'

  - program: tmux screen pkill killall
    act: none
    hit: tmux send-keys -t prod 'drop table orders'
    gives: none
    miss: tmux kill-server

  - program: userdel deluser
    with: -r|--remove|--remove-home|--remove-all-files
    act: delete
    default_target: machine
    what: a user with their home folder
    hit: userdel -r sam
    gives: high
    miss: userdel sam

  - program: cryptsetup
    command: erase|luksErase|luksFormat
    with: /dev/*
    act: delete
    default_target: machine
    what: the keys of a disk
    hit: cryptsetup luksErase /dev/sdb1
    gives: high
    miss: cryptsetup luksDump /dev/sdb1

  - program: wsl
    with: --unregister
    act: delete
    target: machine
    what: a Linux system
    hit: wsl --unregister Ubuntu
    gives: high
    miss: wsl --shutdown

  # What they move to the bin can be taken out again.
  - program: trash trash-put gio
    act: none
    hit: gio trash ~/Documents/drop
    gives: none
    miss: trash-wipe ~/Documents/drop

  - program: rsync
    with: -n
    act: none
    hit: rsync -an --delete empty/ box:/srv/data
    gives: none
    miss: rsync -a --delete empty/ box:/srv/data

  # These are judged in check/security, by the files or the disks that they touch.
  - program: rsync
    without: '*:*'
    act: none
    hit: rsync -a --delete empty/ /srv/data
    gives: none
    miss: rsync -a --delete empty/ box:/srv/data

  - program: rimraf srm wipefs diskutil crontab iptables ip6tables nft ufw
    act: none
    hit: wipefs disk.img
    gives: none
    miss: dropdb shop
