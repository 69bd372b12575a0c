#!/usr/bin/env bash
# init.sh LOCKSTOW: `init` writes files that pass their own tests, and never overwrites.
set -euo pipefail
lockstow=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

refused() {
    local status=0
    "$lockstow" init "$1" 2>errors || status=$?
    [[ $status == 2 ]] || { echo "init $1 gave the status $status" && exit 1; }
    grep "$2" errors
}

"$lockstow" init "new/my game"
"$lockstow" check "new/my game/content.toml" | grep "warnings 0"
"$lockstow" test "new/my game" | grep "^2 passed, 0 failed"
refused "new/my game" "content.toml: exists already"

mkdir mine
echo precious >mine/first.lsr
refused mine "first.lsr: exists already"
[[ $(ls mine) == first.lsr && $(cat mine/first.lsr) == precious ]] || exit 1

mkdir linked
ln -s ../elsewhere linked/first.scn
refused linked "first.scn: exists already"
[[ ! -e elsewhere ]] || exit 1
refused mine/first.lsr "cannot make the folder"
