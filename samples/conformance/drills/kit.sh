# What a drill may replace, and the parts that it builds with. Each step runs in a subshell of its own, and stops at
# the first command that fails.

name=db.corp.example

look_up() { inside getent ahosts "$name"; }

# Prints the error as a user would meet it.
complain() { inside curl -sS "http://$name/"; }

# Runs the command that the first finding gives as its fix.
as_advised() { bash -e /srv/advice; }

# The container's transcript follows its host's.
collect() {
  sh /srv/collect.sh "$name"
  [ ! -f /srv/inside ] || inside sh -s "$name" </srv/collect.sh
}

# Runs a command where the lookup is made: in the container, if there is one. /srv/inside holds the way in.
inside() { $(cat /srv/inside 2>/dev/null) "$@"; }

# Runs a command in the router's network.
outside() { nsenter --net=/srv/outside "$@"; }

# Leaves writable only those kernel settings that each network namespace has for itself.
protect_kernel() {
  mount --bind /proc/sys /proc/sys
  for own in /proc/sys/net/{ipv4,ipv6,bridge}; do
    [ ! -d $own ] || mount --bind $own $own
  done
  mount -o remount,bind,ro /proc/sys
  mount -t sysfs sysfs /sys
  mount -o remount,bind,ro /sys
  # Addresses can then be used at once.
  echo 0 >/proc/sys/net/ipv6/conf/default/accept_dad
}

wait_for() {
  local end=$((SECONDS + 60))
  while ((SECONDS < end)); do
    "$@" >/dev/null 2>&1 && return
    sleep 0.1
  done
  "$@"
}

# record NAME ADDRESS...: teaches the router's nameserver a name.
record() { printf "%s $1\n" "${@:2}" >"/srv/records/$1"; }

# Prints a resolv.conf that gives up soon.
resolv_conf() {
  printf 'nameserver %s\n' "$@"
  echo 'options timeout:1 attempts:1'
}
nameservers() { resolv_conf "$@" >/etc/resolv.conf; }

is_up() { ip link show "$1" | grep -q 'state UP'; }

# cable DEVICE FAR_END NET: links the machine, as NET.20, to the router, as NET.1.
cable() {
  ip link add "$1" type veth peer name "$2" netns /srv/outside
  ip addr add "$3.20/24" dev "$1"
  outside ip addr add "$3.1/24" dev "$2"
  outside ip link set "$2" up
  ip link set "$1" up
  wait_for is_up "$1"
}

ipv6() {
  outside ip addr add 2001:db8:10::1/64 dev lan
  ip addr add 2001:db8:10::20/64 dev eth0
  ip -6 route add default via 2001:db8:10::1
}

# container BRIDGE NET NAMESERVER: starts app1, as NET.2, behind a bridge that is NET.1. Lookups are then made in it.
container() {
  ip link add "$1" up type bridge
  ip addr add "$2.1/24" dev "$1"
  sysctl -qw net.ipv4.ip_forward=1
  resolv_conf "$3" >/srv/app1.resolv.conf
  printf '127.0.0.1 localhost\n%s app1\n' "$2.2" >/srv/app1.hosts
  unshare --net --mount --uts --pid --fork --mount-proc sleep infinity &
  wait_for pgrep -P $! sleep
  local pid
  pid=$(pgrep -P $!)
  echo "nsenter --target $pid --net --mount --uts --pid" >/srv/inside
  ip link add veth3f1a type veth peer name eth0 netns "$pid"
  ip link set veth3f1a up master "$1"
  inside bash -ec "
    . /srv/kit.sh
    protect_kernel
    hostname app1
    mount -t tmpfs drill /run
    mount --bind /srv/app1.resolv.conf /etc/resolv.conf
    mount --bind /srv/app1.hosts /etc/hosts
    ip link set lo up
    ip addr add $2.2/24 dev eth0
    ip link set eth0 up
    ip route add default via $2.1"
  wait_for is_up "$1"
}

start_dbus() {
  [ ! -S /run/dbus/system_bus_socket ] || return 0
  id messagebus >/dev/null 2>&1 || echo 'messagebus:x:990:990::/:/usr/sbin/nologin' >>/etc/passwd
  mkdir -p /run/dbus
  dbus-daemon --system --fork --nopidfile
}

start_firewalld() {
  start_dbus
  firewalld --nofork --nopid &
  wait_for sh -c 'nft list chain inet firewalld filter_INPUT && firewall-cmd --state'
}

# Does what ufw's package does when it is installed, and turns the firewall on.
start_ufw() {
  cp /usr/share/ufw/iptables/*.rules /usr/share/ufw/ufw.conf /etc/ufw
  chmod 640 /etc/ufw/*.rules
  ufw --force enable
}

# wireguard ALLOWED_IPS: brings wg0 up with wg-quick, as 10.64.0.2. The tunnel ends at the router's device vpn.
wireguard() {
  local near far
  near=$(wg genkey) far=$(wg genkey)
  outside ip addr add 198.51.100.7/32 dev lo
  outside wireguard-go vpn
  outside wg set vpn listen-port 51820 private-key <(echo "$far") peer "$(wg pubkey <<<"$near")" allowed-ips 10.64.0.2
  # The machine's wg would find the router's end by this socket.
  mount --bind "$(mktemp -d)" /run/wireguard
  outside ip addr add 10.64.0.1/24 dev vpn
  outside ip link set vpn up
  install -m 600 /dev/stdin /etc/wireguard/wg0.conf <<END
[Interface]
PrivateKey = $near
Address = 10.64.0.2/32

[Peer]
PublicKey = $(wg pubkey <<<"$far")
Endpoint = 198.51.100.7:51820
AllowedIPs = $1
END
  wg-quick up wg0
}
