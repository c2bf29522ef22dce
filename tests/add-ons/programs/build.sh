#!/bin/sh
# Assembles each .asm here into the .p beside it. With --check, only verifies that the committed
# files are what the sources give. Needs pasmo.
set -eu
cd "$(dirname "$0")"
out=$(mktemp)
trap 'rm -f "$out"' EXIT

for source in *.asm; do
    pasmo "$source" "$out"
    if [ "${1:-}" = --check ]; then
        cmp "$out" "${source%.asm}.p"
    else
        cat "$out" > "${source%.asm}.p"
    fi
done
