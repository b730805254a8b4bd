#!/bin/sh
# Looks up each "KIND NAME" line of standard input with a command-line tool: getent, dig or nslookup.

# Prints the verdict, given the tool's output, a pattern for a failure, and an awk program for the answers.
report() {
  found=$(echo "$1" | awk "$3" | xargs)
  if [ -n "$found" ]; then
    echo "answered $found"
  elif [ -z "$2" ]; then
    echo unanswered
  elif echo "$1" | grep -Eq "$2"; then
    echo failed
  else
    echo denied
  fi
}

failure="(status|can't find [^ ]*): (SERVFAIL|REFUSED)|no servers could be reached|parse of"
while read -r kind name; do
  case $1-$kind in
    getent-PTR) report "$(getent hosts "$name")" '' 'NR == 1 { print $2 }' ;;
    getent-*) report "$(getent ahosts -- "$name")" '' '{ print $1 }' ;;
    dig-PTR) report "$(dig -x "$name" 2>&1)" "$failure" '!/^;/ && $4 == "PTR" { print $5 }' ;;
    dig-*) report "$(dig -t "$kind" -q "$name" 2>&1)" "$failure" '!/^;/ && $4 ~ /^A+$/ { print $5 }' ;;
    nslookup-*)
      case $kind in A | AAAA) type=-type=$kind ;; *) type= ;; esac
      report "$(nslookup $type "$name" 2>&1)" "$failure" \
        '/^Address: / { print $2 } /\tname = / { print $NF }'
      ;;
  esac
done
