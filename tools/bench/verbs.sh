#!/usr/bin/env bash
# Times every verb that needs no network, and prints processor time and peak memory as a Markdown table.
# usage: tools/bench/verbs.sh LOCKSTOW [SEED [CONTENT]]        It needs GNU time.
#
# The usual match is six minutes of 8 players, 40 actors and a command a frame. "Longer" is an hour of that, and
# "larger" is six minutes with ten times the actors and commands. In both, `check` and `fuzz` get ten times as much.
# By default the content has bags, chests, shops and loot, so the match has trades and transactions too.
set -euo pipefail

lockstow=$(realpath "$1")
seed=${2:-1}
content=$(realpath "${3:-$(dirname "$0")/../examples/action_rpg/content.toml}")
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

declare -A cells
labels=()

# measure LABEL STATUS ARGUMENTS...
measure() {
    local status=0
    /usr/bin/time -q -o time.txt -f '%U %S %M' "$lockstow" "${@:3}" >output.txt || status=$?
    ((status == $2)) || { echo "lockstow ${*:3} ended with status $status" >&2 && exit 1; }
    [[ -v cells[$1] ]] || labels+=("$1")
    cells[$1]+=$(awk '{ printf " %.2f s, %d MB |", $1 + $2, $3 / 1024 }' time.txt)
}

# column TIMES_THE_FRAMES TIMES_THE_ACTORS
column() {
    local frames=$((21600 * $1)) times=$(($1 * $2)) actor
    local match=(--content "$content" --players 8 --actors $((40 * $2)) --rate "$2" --frames "$frames" --seed "$seed")
    { cat "$content" && seq -f $'[item.extra%g]\nmax_stack = 9' $((1000 * times)); } >items.toml

    measure 'check, 1,000 items' 0 check items.toml
    measure 'fuzz, 50,000 commands' 0 fuzz --content "$content" --seed "$seed" --commands $((50000 * times))
    measure generate 0 generate "${match[@]}" -o match.lsr
    measure 'generate --changes' 0 generate "${match[@]}" --changes -o golden.lsr
    measure info 0 info golden.lsr
    measure verify 0 verify match.lsr
    measure 'verify --resimulate' 0 verify match.lsr --resimulate
    measure 'verify --commands' 0 verify match.lsr --commands
    measure 'verify --content' 0 verify match.lsr --content items.toml
    measure test 0 test golden.lsr
    measure dump 0 dump match.lsr --frame $((frames * 9 / 10))
    measure 'dump --json' 0 dump match.lsr --frame $((frames * 9 / 10)) --json
    measure diff 0 diff match.lsr golden.lsr --frame $((frames * 9 / 10))
    measure 'bisect A' 0 bisect match.lsr
    measure 'bisect A B' 0 bisect match.lsr golden.lsr
    measure 'bisect --with' 0 bisect match.lsr --with "$lockstow"
    measure excerpt 0 excerpt match.lsr --from $((frames - 600)) -o end.lsr
    measure 'selftest --every 600' 0 selftest match.lsr --every 600
    measure trace 0 trace match.lsr
    measure 'trace --json' 0 trace match.lsr --json
    measure 'trace --actor' 0 trace match.lsr --actor 3
    measure export 0 export match.lsr -o match.scn
    measure run 0 run match.scn
    measure 'run --trace --json' 0 run match.scn --trace --json
    measure 'run --record' 0 run match.scn --record again.lsr
    sed '/^content /a audit every 600' match.scn >audited.scn
    measure 'run, audit every 600' 0 run audited.scn
    actor=$("$lockstow" dump match.lsr --only .kind | sed -n 's/^\(actor[0-9]*\)\.kind .*/\1/p' | tail -n 1)
    measure minimize 0 minimize match.lsr --expect "$actor position = 12345 12345" -o small.scn
    sed -E 's/^capacity = ([0-9]+)/capacity = 1\1/' "$content" >roomier.toml
    measure 'minimize --content' 0 minimize match.lsr --content roomier.toml -o small.scn
    measure report 0 report match.lsr -o match.html
}

column 1 1
column 10 1
column 1 10
printf '| verb | usual | longer | larger |\n| --- | --- | --- | --- |\n'
for label in "${labels[@]}"; do echo "| \`$label\` |${cells[$label]}"; done
