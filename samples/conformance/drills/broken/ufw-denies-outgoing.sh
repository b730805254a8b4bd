# ufw denies what goes out, and only HTTPS was allowed.
cause=dns-packet-dropped
blames=':OUTPUT DROP'

build() {
  start_ufw
  ufw default deny outgoing
  ufw allow out 443/tcp
}

mend() { ufw allow out 53; }
