# unbound removes private addresses from answers, and the company's domain is not exempt.
cause=forwarder-filters-answer
blames=private-address:
cites='private-address: 10.0.0.0/8'
name=app.corp.example

. /srv/services.sh

build() {
  record $name 10.20.0.16
  serve unbound /etc/unbound/unbound.conf.d/site.conf <<END
server:
    private-address: 10.0.0.0/8
    private-address: 192.168.0.0/16
forward-zone:
    name: "."
    forward-addr: 10.0.0.53
END
  nameservers 127.0.0.1
}
