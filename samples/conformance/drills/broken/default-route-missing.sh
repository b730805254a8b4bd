# No route covers the nameserver.
cause=dns-no-route
blames='route show table all'
cites='nameserver 10.0.0.53'

build() { ip route del default; }

mend() { ip route add default via 192.168.10.1; }
