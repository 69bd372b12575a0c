#!/usr/bin/env bash
# Plays `duel play` as people would, by key presses on virtual displays: a match and a rematch over loopback UDP, a
# lobby by invitation, a match against the bot, and a recording.
# Every step waits for what the programs print.
#
#     duel_play.sh DUEL LOCKSTOW
set -euo pipefail

duel=$(realpath "$1")
lockstow=$(realpath "$2")
folder=$(mktemp -d)
cd "$folder"
deadline=$((SECONDS + 280))
declare -A displays programs
servers=()
export SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0

finish() {
    local status=$?
    ((status == 0)) || tail -n 30 ./*.log >&2
    kill "${programs[@]}" "${servers[@]}" 2>/dev/null || true
    wait
    rm -rf "$folder"
}
trap finish EXIT

fail() {
    echo "duel_play.sh: $*" >&2
    exit 1
}

# Waits a moment, and fails if the time is up or a program has stopped.
pause() {
    local name
    ((SECONDS < deadline)) || fail "out of time, waiting for $1"
    for name in "${!programs[@]}"; do
        kill -0 "${programs[$name]}" 2>/dev/null || fail "$name has stopped, waiting for $1"
    done
    sleep 0.05
}

says() { grep -Eq "$2" "$1.log"; }
await() { until says "$@"; do pause "'$2' from $1"; done; }
on() { DISPLAY=:${displays[$1]} xdotool "${@:2}"; }

# start NAME OPTION...: each program has a display of its own, and so a keyboard of its own.
start() {
    touch "$1.log" "$1.display"
    timeout 300 Xvfb -displayfd 3 -screen 0 960x540x24 -nolisten tcp -noreset 3>"$1.display" >"$1.xvfb.log" 2>&1 &
    servers+=($!)
    until read -r "displays[$1]" <"$1.display"; do pause "a display"; done
    DISPLAY=:${displays[$1]} timeout -k 5 300 "$duel" play "${@:2}" >"$1.log" 2>&1 &
    programs[$1]=$!
}

quit() {
    on "$1" key Escape
    wait "${programs[$1]}" || fail "$1 exited with $?"
    unset "programs[$1]"
}

# fight NUMBER WINNER LOSER DIRECTION COLOUR: both walk into one corner, where only the winner strikes.
fight() {
    on host key Return
    on guest key Return
    await host "^match $1 begins"
    await guest "^match $1 begins"
    on "$2" keydown "$4"
    on "$3" keydown "$4"
    for ((tick = 0; ; ++tick)); do
        says "$2" "^match $1:" && break
        # A press with no time between down and up, which the game must not lose.
        ((tick % 10)) || on "$2" key --delay 0 z
        pause "the end of match $1"
    done
    await "$3" "^match $1:"
    on "$2" keyup "$4"
    on "$3" keyup "$4"
    says host "^match $1: $5 wins after" || fail "$5 did not win match $1"
    [[ $(grep "^match $1:" host.log) == $(grep "^match $1:" guest.log) ]] || fail "the two disagree on match $1"
}

short=(--rounds 1 --health 8 --timeout 120)
start host --host --port 0 --record-dir host "${short[@]}"
await host '^hosting on 127\.0\.0\.1:[0-9]+$'
start guest --join 127.0.0.1 --port "$(sed -n 's/^hosting on .*://p' host.log)" \
    --key "$(sed -n 's/^the key is //p' host.log)" --record-dir guest --timeout 120
await guest '^guest is here'
on guest key g
await host '^guest: good luck'
fight 1 host guest Right red
fight 2 guest host Left blue
quit guest
await host '^guest has left'
quit host
"$duel" verify {host,guest}/match{1,2}.lsr

# The same lobby by invitation.
touch server.log
timeout 300 "$lockstow" serve --port 0 >server.log 2>&1 &
servers+=($!)
await server '^serving on'
start inviter --via "$(sed -n 's/^serving on //p' server.log)" "${short[@]}"
await inviter '^invitation: '
start invited --join "$(sed -n 's/^invitation: //p' inviter.log)" --timeout 120
await invited '^the link to host is'
on inviter key Return
on invited key Return
await invited '^the link to host is direct'
await invited '^match 1 begins'
quit invited
quit inviter

start alone --record-dir alone "${short[@]}"
await alone '^bot is here'
on alone key Return

# Meanwhile: going to the end of a recording, and there again by way of its start, gives the state that was recorded.
frames=$(sed -n 's/^match 2: .* after \([0-9]*\) frames/\1/p' host.log)
start viewer --watch guest/match2.lsr
await viewer "^watching $frames frames"
on viewer key End comma Home Right End
await viewer '^frame 120:'
until [[ $(grep -c "^frame $frames:" viewer.log) == 2 ]]; do pause "the viewer's return to the end"; done
says viewer "^frame $((frames - 1)):" || fail "the viewer did not step back"
for hash in $(sed -n "s/^frame $frames: //p" viewer.log); do
    [[ $("$duel" info host/match2.lsr) == *"$hash"* ]] || fail "the viewer's last state is not the recorded one"
done
quit viewer

await alone '^match 1: blue wins'
quit alone
"$duel" verify alone/match1.lsr
