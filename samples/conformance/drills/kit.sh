# What a drill may replace, and the parts that it builds with. Each step runs in a subshell of its own, and stops at
# the first command that fails.

name=db.corp.example

look_up() { inside getent ahosts "$name"; }

# Prints the error as a user would meet it.
complain() {
  ! grep -sqE '^(docker|podman) ' /srv/inside || echo "root@web1:~# $(cat /srv/inside) curl -sS http://$name/"
  inside curl -sS "http://$name/"
}

# Applies the first fix of the first finding: its edits, with $value for what it asks, or else its command.
as_advised() {
  bash -e /srv/advice
  reload
}
reload() { :; }
mend() { as_advised; }

# Prints doctor's options, one on a line. Docker and Podman tell it of their host themselves.
doctor_options() {
  [ -f /srv/inside ] || return 0
  printf '%s\n' --via "$(cat /srv/inside)"
  grep -qE '^(docker|podman) ' /srv/inside || printf '%s\n' --host-via env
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

# Adds Docker, Podman, nginx and nscd to the machine.
add_engines() { cp -asn /srv/programs/engines/usr/. /usr 2>/dev/null || true; }

# Makes /srv/image, a root that has its programs from the machine's /usr.
make_image() {
  add_engines
  mkdir -p /srv/image/{etc/alternatives,usr}
  ln -s usr/{bin,sbin,lib,lib64} /srv/image
  cp /etc/{nsswitch.conf,passwd,group} /srv/image/etc
  mount -t tmpfs drill /sys/fs/cgroup
}

# Containers get no control group, and the engine may only read those of the real machine.
start_docker() {
  make_image
  for group in cpu cpuset devices; do
    mkdir /sys/fs/cgroup/$group
    if grep -qE "[:,]$group[:,]" /proc/self/cgroup; then
      mount -t cgroup -o "ro,$(grep -E "[:,]$group[:,]" /proc/self/cgroup | cut -d: -f2)" cgroup /sys/fs/cgroup/$group
    fi
  done
  grep -q devices /proc/self/cgroup || mount -t cgroup2 -o ro cgroup /sys/fs/cgroup
  # Kernel settings are read-only here, so the container goes without the two that Docker would set.
  install /dev/stdin /usr/bin/plain-crun <<'END'
#!/bin/sh
[ ! -f config.json ] || sed -i 's/"sysctl":{[^}]*}/"sysctl":{}/' config.json
exec crun --cgroup-manager=disabled "$@"
END
  dockerd --storage-driver=vfs --oom-score-adjust=0 --add-runtime plain=/usr/bin/plain-crun --default-runtime plain \
    >/var/log/dockerd.log 2>&1 &
  wait_for docker info
  tar -C /srv/image -c . | docker import - plain
}

start_podman() {
  make_image
  mkdir -p /etc/containers
  cp /srv/programs/engines/etc/containers/policy.json /etc/containers
  printf '[storage]\ndriver="vfs"\nrunroot="/run/containers"\ngraphroot="/var/lib/containers"\n' >/etc/containers/storage.conf
  printf '%s\n' '[engine]' 'cgroup_manager="cgroupfs"' 'events_logger="file"' 'runtime="crun"' '[network]' \
    'network_backend="netavark"' '[containers]' 'cgroups="disabled"' 'default_sysctls=[]' \
    'default_ulimits=["nofile=1024:1024","nproc=1024:1024"]' >/etc/containers/containers.conf
  tar -C /srv/image -c . | podman import - plain
}

# run_container ENGINE NAME OPTION...: lookups are then made in the one called app.
run_container() {
  "$1" run -d --name "$2" --stop-timeout 0 -v /usr:/usr:ro -v /etc/alternatives:/etc/alternatives:ro "${@:3}" plain sleep infinity
  [ "$2" != app ] || echo "$1 exec -i app" >/srv/inside
}

# start_nginx RESOLVER: proxies port 80 to $name, whose address the machine takes for itself.
start_nginx() {
  add_engines
  mkdir -p /etc/nginx /var/{lib,log}/nginx
  cat >/etc/nginx/nginx.conf <<END
user root root;
events {}
http {
  resolver $1 valid=1s ipv6=off;
  resolver_timeout 2s;
  server { listen 80; location / { set \$backend $name; proxy_pass http://\$backend:81; } }
  server { listen 81; return 200; }
}
END
  ip addr add 10.20.0.15/32 dev lo
  nginx -e /var/log/nginx/error.log
}

start_nscd() {
  add_engines
  mkdir -p /run/nscd /var/cache/nscd
  printf '%s\n' 'enable-cache hosts yes' {posi,nega}'tive-time-to-live hosts 3600' 'shared hosts yes' >/etc/nscd.conf
  nscd
  wait_for nscd -g
}
