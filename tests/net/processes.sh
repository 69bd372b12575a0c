# What the tests of separate processes share. They are given LOCKSTOW and CONTENT.toml, and run in a new folder.
set -euo pipefail
lockstow=$(realpath "$1")
content=$(realpath "$2")
folder=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$folder"' EXIT
cd "$folder"
unset LOCKSTOW_KEY LOCKSTOW_SECRET LOCKSTOW_INVITATION

fail() {
    echo "failed: $1"
    tail -n 20 ./*.out ./*.err
    exit 1
}

environment=()

# start NAME VERB ARGUMENTS...: runs a bot in the background, and leaves its process id in $pid.
start() {
    : > "$1.err"
    env "${environment[@]}" "$lockstow" "${@:2}" --content "$content" --bot --json > "$1.out" 2> "$1.err" &
    pid=$!
    bots+=($!)
}

await() {
    for _ in $(seq 600); do
        if grep -q "$2" "$1.err"; then return; fi
        sleep 0.05
    done
    fail "$1 never said '$2'"
}

hash_of() { grep '"ok": *true' "$1.out" | grep -o '"hash": *"[0-9a-f]*"'; }

# same_end FRAMES NAMES...
same_end() {
    wait "${bots[@]}" 2>/dev/null || true
    bots=()
    for name in "${@:2}"; do
        grep -q "\"frames\": *$1[,}]" "$name.out" || fail "$name did not play $1 frames"
        [ "$(hash_of "$name")" = "$(hash_of "$2")" ] || fail "$name has another hash"
    done
    echo "${*:2}: $1 frames, $(hash_of "$2")"
}
