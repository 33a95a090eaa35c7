#!/usr/bin/env bash
# List these commands.
source scripts/lib/common.sh

echo "Usage: ./dev COMMAND [ARGUMENT...]"
echo "Each command first installs the Debian or Ubuntu packages that it lacks."
echo
for script in scripts/*.sh; do
  printf '  %-14s %s\n' "$(basename "$script" .sh)" "$(sed -n '2s/^# //p' "$script")"
done
