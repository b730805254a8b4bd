# unbound's access list still has the network from before a move.
cause=forwarder-refuses-client
blames='access-control: 192.168.1.0/24'

. /srv/services.sh

build() {
  serve unbound /etc/unbound/unbound.conf.d/site.conf <<END
server:
    interface: 0.0.0.0
    access-control: 192.168.1.0/24 allow
forward-zone:
    name: "."
    forward-addr: 10.0.0.53
END
  nameservers 192.168.10.20
}
