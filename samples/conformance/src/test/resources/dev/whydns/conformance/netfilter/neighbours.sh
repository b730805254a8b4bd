# Fixes the hardware addresses between the node and its neighbours, since the kernel would refuse
# their ARP requests under some routing rules.
set -e

hardware() { # host link
  ip -n $1 -brief link show $2 | awk '{print $3}'
}
introduce() { # link address host its-link its-address
  for prefix in "" fd00::; do
    ip -n node neighbour replace $prefix$5 dev $1 lladdr $(hardware $3 $4) nud permanent
    ip -n $3 neighbour replace $prefix$2 dev $4 lladdr $(hardware node $1) nud permanent
  done
}
introduce cni0 10.244.0.1 pod eth0 10.244.0.5
introduce cni0 10.244.0.1 dns-pod eth0 10.244.0.2
introduce cali1 10.244.1.1 routed-pod eth0 10.244.1.2
introduce eth0 192.0.2.2 upstream lan 192.0.2.1
introduce eth0 192.0.2.2 neighbour eth0 192.0.2.3
introduce wg0 172.16.9.2 vpn eth0 172.16.9.1
