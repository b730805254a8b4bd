# The machine of NetworkManagerConformanceTest: three links, and a systemd-resolved for NetworkManager to feed.
. /srv/services.sh

build() {
  cable eth1 lab 192.168.11
  cable eth2 office 192.168.12
  install_service systemd-resolved
  install_service NetworkManager
  systemctl start systemd-resolved
}

forget() {
  systemctl stop NetworkManager
  rm -rf /etc/resolv.conf /{run,var/lib}/NetworkManager /etc/NetworkManager/{conf.d,system-connections}/*
  echo '# Not written yet.' >/etc/resolv.conf
  for link in eth{0..2}; do
    ip addr flush dev $link scope global
    resolvectl revert $link
  done
}

show() {
  for command in "$@"; do
    echo "\$ $command"
    $command
  done
}
