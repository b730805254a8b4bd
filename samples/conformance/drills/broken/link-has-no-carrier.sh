# The far end of the cable is down. The routes stay.
cause=dns-no-route
blames=(NO-CARRIER linkdown)

build() {
  outside ip link set lan down
  wait_for sh -c 'ip link show eth0 | grep NO-CARRIER'
}

mend() { outside ip link set lan up; }
