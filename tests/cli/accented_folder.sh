#!/usr/bin/env bash
# accented_folder.sh LOCKSTOW [RUNNER...]: every verb that reads or writes files works in a folder whose name no single
# Windows code page can spell, and prints that name as UTF-8. `tools/dev matrix mingw` runs this under wine.
set -euo pipefail
folder="Zoë 日本"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/$folder/tmp"
other_build="$folder/spïel-$(basename "$1")"
cp "$1" "$scratch/$other_build"
program=("${@:2}" "$(realpath "$1")")
cd "$scratch"
export TMPDIR=$PWD/$folder/tmp

lockstow() { "${program[@]}" "$@"; }
says() { grep -aF -- "$1" >/dev/null || { echo "the output lacks: $1" >&2 && exit 1; }; }

lockstow init "$folder/début" | says "wrote $folder/début/content.toml"
lockstow test "$folder/début" --junit "$folder/résultat.xml" | says "2 passed, 0 failed"
says "$folder/début/first.scn" <"$folder/résultat.xml"
content=$folder/début/content.toml
lockstow check "$content" | says "warnings 0"

replay=$folder/partïe.lsr
lockstow generate --content "$content" --frames 60 -o "$replay" >/dev/null
lockstow generate --content "$content" --frames 90 -o "$replay" >/dev/null
lockstow verify "$replay" | says "$replay"
lockstow report "$replay" -o "$folder/pâge.html" >/dev/null
lockstow export "$replay" -o "$folder/scène.scn" >/dev/null
lockstow run "$folder/scène.scn" >/dev/null
lockstow netsim --content "$content" --frames 60 --record-dir "$folder/réseau" >/dev/null
ls "$folder"/{pâge.html,scène.content.toml,réseau/peer0.lsr} >/dev/null
{ lockstow excerpt "$replay" --from 1 --to 2 -o "$replay" 2>&1 || true; } | says "it is an input too"
{ lockstow info "$folder/absént.lsr" 2>&1 || true; } | says "$folder/absént.lsr: cannot read"

[[ $1 != *.exe ]] || other_build=${other_build//\//\\}
lockstow bisect "$replay" --with "\"$other_build\"" | says "no divergence"
echo "Every verb works in $folder."
