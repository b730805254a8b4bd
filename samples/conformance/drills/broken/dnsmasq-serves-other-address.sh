# dnsmasq serves only its LAN address, and resolv.conf names loopback.
cause=forwarder-refuses-client
blames='listen-address=192.168.10.20'

. /srv/services.sh

build() {
  serve dnsmasq /etc/dnsmasq.conf <<END
no-resolv
server=10.0.0.53
listen-address=192.168.10.20
END
  nameservers 127.0.0.1
}
