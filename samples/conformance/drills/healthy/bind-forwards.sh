# Debian's BIND, as a forwarder for its own networks.

. /srv/services.sh

build() {
  serve named /etc/bind/named.conf.options <<END
options {
    directory "/var/cache/bind";
    dnssec-validation no;
    allow-recursion { localnets; };
    forward only;
    forwarders { 10.0.0.53; };
};
END
  nameservers 192.168.10.20
}
