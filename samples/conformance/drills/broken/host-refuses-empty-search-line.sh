# A template wrote a search line with no domain. The C library does not mind, and host does.
cause=resolv-refused-by-dns-tools
blames=search

build() { echo 'search ' >>/etc/resolv.conf; }
look_up() { host -t A $name; }
complain() { look_up; }
