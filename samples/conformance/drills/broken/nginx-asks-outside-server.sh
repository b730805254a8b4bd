# The resolver directive was copied from an example, and its server does not know the private zone.
cause=client-resolver-differs
blames='resolver 198.51.100.53'

build() {
  outside ip addr add 198.51.100.53/32 dev lo
  outside dnsmasq -C /dev/null -R -h -z -a 198.51.100.53 --local=/#/ -u root -g root --pid-file=
  start_nginx 198.51.100.53
}

look_up() { curl -fs http://127.0.0.1/; }
complain() { tail -1 /var/log/nginx/error.log; }
reload() { nginx -s reload; }
