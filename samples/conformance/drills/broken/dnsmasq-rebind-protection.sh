# dnsmasq strips the private address that the company's server gives.
cause=forwarder-filters-answer
blames='stop-dns-rebind'

. /srv/services.sh

build() {
  serve dnsmasq /etc/dnsmasq.conf <<END
no-resolv
server=10.0.0.53
stop-dns-rebind
END
  nameservers 127.0.0.1
}
