# Builds hosts around this namespace, which is the node. Each IPv4 address has a twin in fd00::/96.
#
#   pod, dns-pod --- cni0 (bridge) --- node --- eth0 --- upstream, neighbour
#                     routed-pod --- cali1 -' `--- wg0 --- vpn
set -e

settings='for family in ipv4 ipv6; do
  for file in rp_filter send_redirects accept_redirects accept_dad accept_ra; do
    for path in /proc/sys/net/$family/conf/*/$file; do [ ! -e $path ] || echo 0 >$path; done
  done
done'
sh -c "$settings"
for host in pod dns-pod routed-pod upstream neighbour vpn idle; do
  ip netns add $host
  ip netns exec $host sh -c "$settings"
  ip -n $host link set lo up
done
touch /run/netns/node
mount --bind /proc/self/ns/net /run/netns/node

address() { # host link address length
  ip -n $1 link set $2 up
  ip -n $1 address add $3/$4 dev $2
  ip -n $1 address add fd00::$3/$((96 + $4)) dev $2 nodad
}
gateway() { # host address
  ip -n $1 route add default via $2
  ip -n $1 -6 route add default via fd00::$2
}
cable() { # host link other-host [bridge]
  ip -n $1 link add $2 type veth peer eth0 netns $3
  ip -n $1 link set $2 up ${4:+master $4}
}

ip link add cni0 address 02:00:00:00:00:01 type bridge mcast_snooping 0
address node cni0 10.244.0.1 24
cable node veth1 pod cni0
cable node veth2 dns-pod cni0
ip link set veth1 type bridge_slave hairpin on
ip link set veth2 type bridge_slave hairpin on
address pod eth0 10.244.0.5 24
address dns-pod eth0 10.244.0.2 24
gateway pod 10.244.0.1
gateway dns-pod 10.244.0.1

cable node cali1 routed-pod
address node cali1 10.244.1.1 24
address routed-pod eth0 10.244.1.2 24
gateway routed-pod 10.244.1.1

ip -n upstream link add lan type bridge mcast_snooping 0
cable upstream to-node node lan
cable upstream to-neighbour neighbour lan
address node eth0 192.0.2.2 24
address neighbour eth0 192.0.2.3 24
address upstream lan 192.0.2.1 24
address upstream lan 198.51.100.53 32
address upstream lan 10.96.0.10 32
gateway node 192.0.2.1
gateway neighbour 192.0.2.2
gateway upstream 192.0.2.2

# A second way to the outside servers, and a link with no carrier.
cable node wg0 vpn
address node wg0 172.16.9.2 24
address vpn eth0 172.16.9.1 24
address vpn eth0 198.51.100.53 32
address vpn eth0 10.96.0.10 32
gateway vpn 172.16.9.2
cable node unplugged idle
address node unplugged 172.16.8.2 24
