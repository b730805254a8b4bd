#!/bin/sh
# Starts systemd-resolved from the unpacked packages in $1, waits for it, then runs the rest as a command.
set -e
root=$1
shift
mkdir -p /run/systemd/netif/links
[ ! -f /etc/link-state ] || cp /etc/link-state "/run/systemd/netif/links/$(ip -o link show near | cut -d: -f1)"
# A later Debian's programs need its own C library.
libraries=$(echo "$root"/usr/lib/*-linux-gnu)
loader=$(echo "$libraries"/ld-linux*)
if [ -e "$loader" ]; then
  own="$loader --library-path $libraries:$libraries/systemd"
  set -- $own "$@"
fi
${own-} "$(find "$root" -type f -name systemd-resolved -perm -100 | head -n 1)" </dev/null >/run/resolved.log 2>&1 &
daemon=$!
trap 'kill $daemon; wait $daemon' EXIT
until [ -S /run/systemd/resolve/io.systemd.Resolve ] && [ -f /run/systemd/resolve/stub-resolv.conf ]; do
  kill -0 $daemon
  sleep 0.05
done
"$@"
