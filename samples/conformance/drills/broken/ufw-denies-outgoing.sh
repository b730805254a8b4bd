# ufw denies what goes out, and only HTTPS was allowed.
cause=dns-packet-dropped
blames=(':OUTPUT DROP' 'hook output priority filter; policy drop')
cites='deny (outgoing)'

build() {
  start_ufw
  ufw default deny outgoing
  ufw allow out 443/tcp
}

mend() { as_advised; }
