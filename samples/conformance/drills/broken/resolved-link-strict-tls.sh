# A VPN client has left the link set to ask only over TLS.
cause=resolved-tls-fails
blames='+DNSOverTLS'

. /srv/services.sh

build() {
  serve systemd-resolved /etc/systemd/resolved.conf.d/site.conf <<END
[Resolve]
END
  resolvectl dns eth0 10.0.0.53
  resolvectl dnsovertls eth0 yes
}
