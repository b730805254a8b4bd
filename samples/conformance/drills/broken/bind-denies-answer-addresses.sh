# BIND's rebind protection fails every answer with a private address.
cause=forwarder-filters-answer
blames='deny-answer-addresses'
name=app.corp.example

. /srv/services.sh

build() {
  record $name 10.20.0.16
  serve named /etc/bind/named.conf.options <<END
options {
    directory "/var/cache/bind";
    dnssec-validation no;
    deny-answer-addresses { 10.0.0.0/8; };
    forward only;
    forwarders { 10.0.0.53; };
};
END
  nameservers 127.0.0.1
}
