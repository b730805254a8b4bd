# unbound serves .test from a built-in empty zone, in spite of a forward zone below it.
cause=forwarder-keeps-name-local
blames='name: "corp.test"'
name=db.corp.test

. /srv/services.sh

build() {
  record $name 10.20.0.16
  serve unbound /etc/unbound/unbound.conf.d/site.conf <<END
server:
    verbosity: 1
forward-zone:
    name: "."
    forward-addr: 10.0.0.53
forward-zone:
    name: "corp.test"
    forward-addr: 10.0.0.53
END
  nameservers 127.0.0.1
}
