# A blocking dnsmasq forwards to a local unbound, which spares the company's domain its rebind protection.

. /srv/services.sh

build() {
  serve unbound /etc/unbound/unbound.conf.d/site.conf <<END
server:
    port: 5335
    private-address: 10.0.0.0/8
    private-domain: "corp.example"
forward-zone:
    name: "."
    forward-addr: 10.0.0.53
END
  serve dnsmasq /etc/dnsmasq.conf <<END
no-resolv
server=127.0.0.1#5335
domain-needed
bogus-priv
address=/ads.example.com/
local=/lan/
END
  nameservers 127.0.0.1
}
