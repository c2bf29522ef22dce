#!/bin/sh
# Assembles tally-ho.asm into line 1 of tally-ho.bas, and rebuilds each tape from its listing.
# Needs pasmo.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

pasmo --bin tally-ho.asm "$scratch/code"
{
    sed '/^1 REM/,$d' tally-ho.bas
    printf '%s\n' '1 REM \'
    od -An -v -tx1 -w30 "$scratch/code" | tr 'a-f ' 'A-F\\' | sed '$!s/$/\\/'
    sed -n '/^10 /,$p' tally-ho.bas
} >"$scratch/listing"
cp "$scratch/listing" tally-ho.bas

for listing in *.bas; do
    cargo run --quiet --package zx81 -- convert "$listing" "${listing%.bas}.p"
done
