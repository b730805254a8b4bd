# The answer does not fit UDP, and the retry over TCP is rejected.
cause=dns-tcp-blocked
blames=('-A OUTPUT -p tcp -j REJECT' 'meta l4proto tcp counter')
name=big.corp.example

build() {
  iptables -A OUTPUT -p tcp --dport 443 -j ACCEPT
  iptables -A OUTPUT -p tcp -j REJECT
}

mend() { as_advised; }
