#!/usr/bin/env bash
# released.sh PREFIX: builds and runs the examples of the last release against the Lockstow installed there. Their code
# is not edited. Their data gets only the upgrade steps that the changelog gives.
set -euo pipefail
release=a50754f
prefix=$(realpath "$1")
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "released: $*" >&2
    exit 1
}

if ! git -C "$checkout" cat-file -e "$release" 2>/dev/null; then
    echo "released: NOT CHECKED, since this copy has no history back to $release" >&2
    exit
fi
git -C "$checkout" archive "$release" tools/examples tests/examples/golden | tar -x
examples=$PWD/tools/examples
cmake -S "$checkout/tests/package/released" -B . -G Ninja --log-level=WARNING "-DCMAKE_PREFIX_PATH=$prefix" \
    "-DEXAMPLES=$examples" >/dev/null
cmake --build . >build.log || fail "$(cat build.log)"

run() {
    timeout 120 "$@" >output 2>&1 || fail "$* failed: $(cat output)"
    echo "ok: ${*//$PWD\//}"
}
run ./first_program netsim --frames 300 --rtt 150 --loss 10
run ./chase netsim --frames 300 --record-dir recorded
run ./chase selftest recorded/peer0.lsr
run ./chase_match
run ./chase verify host.lsr guest.lsr
run ./chase_online
run ./pitfalls
run ./own_ecs
run ./own_rollback own_rollback.lsr
run ./layered_keys "$examples/layered_keys/keys.toml"
run ./duel test tests/examples/golden/duel "$examples/diamond_belt"
# The rules' tables have another layout now. Blessing a folder fails unless behaviour is proved to be the same.
mkdir skirmish_goldens
cp tests/examples/golden/skirmish/small.lsr skirmish_goldens
run ./skirmish test skirmish_goldens --bless
run ./skirmish test skirmish_goldens
run ./c_belt "$examples/diamond_belt/content.toml"
run ./c_tug netsim --frames 300
run ./c_tug_match
# The changelog's step for a wardrobe that belongs to nobody.
sed -i '/^\[container\.shelves\]$/a access = "nearby"' "$examples/armour_and_hotbar/content.toml"
run "$prefix/bin/lockstow" test "$examples"

# A game without items has neither the code of the rules nor their verbs, and a game with items has both.
rules_symbols() { nm --demangle "$1" | grep -c 'lockstow::\(World\|Content\|rules::\|scenario::\)' || true; }
rules_verbs() { "./$1" --help | grep -cE '^ +(run|check|fuzz|trace|export|minimize) ' || true; }
[[ $(rules_symbols duel) != 0 && $(rules_verbs duel) == 6 ]] || fail "duel lacks the rules or their verbs"
[[ $(rules_symbols first_program) == 0 ]] || fail "the tug of war links the rules"
[[ $(rules_verbs first_program) == 0 && $(rules_verbs c_tug) == 0 ]] || fail "a tug of war lists verbs of the rules"
strip first_program
size=$(wc -c <first_program)
((size < 2000000)) || fail "the tug of war has grown to $size bytes"
echo "The examples of $release run. The tug of war is $size bytes."
