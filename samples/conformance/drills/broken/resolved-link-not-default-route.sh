# The only link with a server has a route-only domain, and so takes no other names.
cause=resolved-no-upstream
blames='DefaultRoute'

. /srv/services.sh

build() {
  serve systemd-resolved /etc/systemd/resolved.conf.d/site.conf <<END
[Resolve]
END
  resolvectl dns eth0 10.0.0.53
  resolvectl domain eth0 '~vpn.example'
}
