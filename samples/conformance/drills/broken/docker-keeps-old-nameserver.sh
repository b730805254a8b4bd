# The container was started on a VPN, which the host has left since.
cause=container-resolv-conf-outdated
blames='nameserver 10.200.0.1'

build() {
  start_docker
  nameservers 10.200.0.1
  run_container docker app
  nameservers 10.0.0.53
}
