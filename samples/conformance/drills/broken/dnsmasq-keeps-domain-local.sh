# dnsmasq holds the company's domain as its own, and so never asks for it.
cause=forwarder-keeps-name-local
blames='local=/corp.example/'

. /srv/services.sh

build() {
  serve dnsmasq /etc/dnsmasq.conf <<END
no-resolv
server=10.0.0.53
domain=corp.example
local=/corp.example/
END
  nameservers 127.0.0.1
}
