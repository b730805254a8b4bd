# The only nameserver has an IPv6 address, and the machine has none but its link-local one.
cause=dns-no-route
blames='nameserver 2001:db8:53::53'

build() { nameservers 2001:db8:53::53; }

mend() { ipv6; }
