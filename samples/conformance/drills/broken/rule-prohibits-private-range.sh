# A routing rule prohibits the range that holds the nameserver, though the main table has a route.
cause=dns-no-route
blames='to 10.0.0.0/8 prohibit'

build() { ip rule add to 10.0.0.0/8 prohibit priority 1000; }

mend() { ip rule add to 10.0.0.53 lookup main priority 900; }
