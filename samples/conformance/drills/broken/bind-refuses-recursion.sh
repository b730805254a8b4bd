# BIND recurses only for loopback, and resolv.conf names the machine's LAN address.
cause=forwarder-refuses-client
blames='allow-recursion'

. /srv/services.sh

build() {
  serve named /etc/bind/named.conf.options <<END
options {
    directory "/var/cache/bind";
    dnssec-validation no;
    allow-recursion { 127.0.0.1; };
    forward only;
    forwarders { 10.0.0.53; };
};
END
  nameservers 192.168.10.20
}
