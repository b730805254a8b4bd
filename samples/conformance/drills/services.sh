# The DNS servers and network managers, each started as its Debian unit starts it. No systemd runs, so systemctl and
# journalctl are stand-ins, which know these services by their processes and their logs.

# install_service UNIT: gives the machine what the unit's package brings. It is not started yet.
install_service() {
  local defaults=/srv/programs/machine/defaults
  if [ ! -d /run/systemd/system ]; then
    mkdir -p /run/systemd/system
    # A report may ask for the opinion of this public resolver.
    outside ip addr add 1.1.1.1/32 dev lo
    denying_server 1.1.1.1
  fi
  for command in systemctl journalctl; do
    rm -f /usr/bin/$command
    printf '#!/bin/bash\n. /srv/kit.sh\n. /srv/services.sh\nstand_in_%s "$@"\n' $command | install /dev/stdin /usr/bin/$command
  done
  case $1 in
    dnsmasq) mkdir -p /etc/dnsmasq.d && touch /etc/dnsmasq.conf ;;
    unbound)
      cp -a $defaults/unbound /etc
      # Its drop-ins name the real root's key, and the router's names are not signed.
      rm /etc/unbound/unbound.conf.d/*
      add_user unbound 992 ;;
    named) cp -a $defaults/bind /etc && mkdir -p /var/cache/bind /run/named ;;
    systemd-resolved)
      cp -a $defaults/systemd /etc
      mkdir -p /etc/systemd/resolved.conf.d
      echo FallbackDNS= >>/etc/systemd/resolved.conf
      ln -sf /run/systemd/resolve/stub-resolv.conf /etc/resolv.conf
      add_user systemd-resolve 991
      rm -f /usr/share/dbus-1/system-services/org.freedesktop.resolve1.service
      start_dbus ;;
    NetworkManager)
      mkdir -p /etc/NetworkManager/{conf.d,system-connections}
      printf '%s\n' '[main]' plugins=keyfile rc-manager=symlink 'no-auto-default=*' auth-polkit=false hostname-mode=none \
        '[device]' 'match-device=interface-name:eth*' managed=1 >/etc/NetworkManager/NetworkManager.conf
      ip addr flush dev eth0
      start_dbus ;;
  esac
}

add_user() {
  id "$1" >/dev/null 2>&1 && return
  echo "$1:x:$2:$2::/:/usr/sbin/nologin" >>/etc/passwd
  echo "$1:x:$2:" >>/etc/group
}

# Runs a service in the foreground. With $later set, that is the program of the later Debian.
run_service() {
  local root=${later:+/srv/programs/$later} loader=
  local libraries=$(echo "$root"/usr/lib/*-linux-gnu)
  [ -z "$root" ] || loader="$(echo "$libraries"/ld-linux*) --library-path $libraries:$libraries/systemd"
  case $1 in
    dnsmasq) exec dnsmasq -k -u root -7 /etc/dnsmasq.d,.dpkg-dist --log-facility=- ;;
    unbound) exec unbound -d -d -p ;;
    named) exec named -g -n 1 ;;
    systemd-resolved) exec $loader "$root"/usr/lib/systemd/systemd-resolved ;;
    NetworkManager) exec $loader "$root"/usr/sbin/NetworkManager --debug ;;
  esac
}

is_running() { [ -f "/run/$1.service" ] && kill -0 "$(cat "/run/$1.service")" 2>/dev/null; }

is_ready() {
  case $1 in
    named) grep -q ' running$' /var/log/named.journal ;;
    systemd-resolved) resolvectl status ;;
    NetworkManager) nm-online -s -t 1 ;;
    *) ss -Hlntp | grep "pid=$(cat "/run/$1.service")," ;;
  esac
}

has_settled() { ! is_running "$1" || is_ready "$1"; }
has_stopped() { ! is_running "$1"; }

stop_service() {
  ! is_running "$1" || kill "$(cat "/run/$1.service")"
  wait_for has_stopped "$1"
  rm -f "/run/$1.service"
}

stand_in_systemctl() {
  local quiet= status=0 state
  [ "$1" != -q ] || { quiet=yes; shift; }
  local verb=$1; shift
  [ "$verb ${1-}" != 'enable --now' ] || { verb=start; shift; }
  case $verb in
    --version) exec /usr/lib/systemd/systemd --version ;;
    is-active | is-failed | stop | start | restart) ;;
    *) echo "systemctl $verb: no systemd runs in a drill" >&2; return 1 ;;
  esac
  for unit in "${@%.service}"; do
    case $verb in
      is-*)
        state=inactive
        [ ! -f "/run/$unit.service" ] || state=failed
        ! is_running "$unit" || state=active
        [ -n "$quiet" ] || echo $state
        [ "is-$state" = "$verb" ] || status=3 ;;
      stop) stop_service "$unit" ;;
      *)
        stop_service "$unit"
        (run_service "$unit" </dev/null >"/var/log/$unit.journal" 2>&1 & echo $! >"/run/$unit.service")
        wait_for has_settled "$unit"
        is_running "$unit" || status=1 ;;
    esac
  done
  return $status
}

stand_in_journalctl() {
  while [ $# -gt 0 ]; do
    [ "$1" != -u ] || [ ! -f "/var/log/$2.journal" ] || tail -n 40 "/var/log/$2.journal"
    shift
  done
}

# Makes the services that run take up an edit of their files.
reload() {
  grep -q '^file=' /srv/advice || return 0
  for unit in dnsmasq unbound named systemd-resolved; do
    ! is_running $unit || systemctl restart $unit
  done
}

# denying_server ADDRESS: starts a nameserver in the router's network that knows no name.
denying_server() {
  outside dnsmasq --conf-file=/dev/null --no-resolv --no-hosts --local=/#/ --user=root --group=root --bind-interfaces \
    --listen-address="$1" --pid-file=
}

# serve UNIT FILE: installs a service with the settings of standard input in one file, and starts it.
serve() {
  install_service "$1"
  cat >"$2"
  systemctl start "$1"
}

# connection DEVICE SETTING...: gives NetworkManager a profile with these lines under [ipv4].
connection() {
  printf '%s\n' '[connection]' "id=$1" type=ethernet "interface-name=$1" '[ipv6]' method=disabled '[ipv4]' "${@:2}" |
    install -m 600 /dev/stdin "/etc/NetworkManager/system-connections/$1.nmconnection"
}

# Lets the router hand out addresses on eth0, with itself as the gateway and 10.0.0.53 as the nameserver.
dhcp_server() {
  outside dnsmasq --conf-file=/dev/null --port=0 --interface=lan --dhcp-range=192.168.10.100,192.168.10.110 \
    --dhcp-option=6,10.0.0.53 --no-ping --leasefile-ro --user=root --group=root --pid-file=
}
