# ufw's default for routed packets drops the queries of a guest on LXD's bridge.
cause=dns-packet-dropped
blames=(':FORWARD DROP' 'hook forward priority filter; policy drop')
cites='deny (routed)'

build() {
  container lxdbr0 10.158.7 10.0.0.53
  nft 'table inet lxd { chain out { type nat hook postrouting priority srcnat; ip saddr 10.158.7.0/24 masquerade; }; }'
  start_ufw
}

mend() { as_advised; }
