# BIND validates as Debian sets it up, and forwards a private domain that the root does not know.
cause=forwarder-dnssec-fails
blames='dnssec-validation auto'
name=db.corp.lan

. /srv/services.sh

build() {
  record $name 10.20.0.16
  serve named /etc/bind/named.conf.options <<END
options {
    directory "/var/cache/bind";
    dnssec-validation auto;
    forward only;
    forwarders { 10.0.0.53; };
};
END
  nameservers 127.0.0.1
}
