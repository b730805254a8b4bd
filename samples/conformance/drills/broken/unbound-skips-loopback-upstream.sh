# unbound is to forward to a local dnsmasq, but sends no queries to loopback by default.
cause=forwarder-no-upstream
blames='forward-addr: 127.0.0.1@5353'

. /srv/services.sh

build() {
  serve dnsmasq /etc/dnsmasq.conf <<END
port=5353
no-resolv
server=10.0.0.53
END
  serve unbound /etc/unbound/unbound.conf.d/site.conf <<END
server:
    verbosity: 1
forward-zone:
    name: "."
    forward-addr: 127.0.0.1@5353
END
  nameservers 127.0.0.1
}
