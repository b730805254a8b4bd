# The default route names a gateway that is not on the link.
cause=dns-no-route
blames=192.168.10.254

build() { ip route replace default via 192.168.10.254; }

mend() { ip route replace default via 192.168.10.1; }
