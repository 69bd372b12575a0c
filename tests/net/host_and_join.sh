#!/bin/bash
# Plays matches between separate processes on loopback. Usage: host_and_join.sh LOCKSTOW CONTENT.toml
source "$(dirname "$0")/processes.sh"

start_host() {
    start host host --port 0 "$@"
    await host "hosting on"
    address=$(grep -o '127\.0\.0\.1:[0-9]*' host.err)
}

refused() {
    local status=0
    "$lockstow" join "$address" "${@:2}" --bot > refused.out 2> refused.err || status=$?
    [ $status = 2 ] && grep -q "$1" refused.err || fail "not refused with '$1'"
}

# This one runs meanwhile, until it is too old to be caught up with by inputs alone.
start large host --port 0 --key large --actors 1000 --start-with 1 --timeout 60
large=$pid
bots=()

# A random key, a spectator, and those who are turned away.
start_host --frames 300 --record host.lsr
key=$(grep -o 'key [0-9a-f]\{32\}' host.err | cut -c 5-)
start spectator join "$address" --key "$key" --spectate
refused "the key is wrong" --content "$content" --key guess
{ cat "$content"; printf '\n[item.spoon_for_this_test]\n'; } > other.toml
refused "the content differs" --content other.toml --key "$key"
start player join "$address" --key "$key" --mode lockstep --record player.lsr
await player "joins"
echo precious > kept.lsr
refused "the match is full" --content "$content" --key "$key" --record kept.lsr
[ "$(cat kept.lsr)" = precious ] || fail "a refused peer wrote over a file"
same_end 300 host player spectator
"$lockstow" verify host.lsr player.lsr

# A passphrase, and a player who is killed and comes back.
start_host --frames 480 --key "open sesame" --players 3 --record host.lsr
mkdir seats
start other join "$address" --key "open sesame" --seat-file seats/other
for _ in $(seq 100); do [ -s seats/other ] || sleep 0.1; done
mv seats gone
start victim join "$address" --key "open sesame" --seat-file seat --rate 1 --record victim.lsr
await victim "player 2 joins"
for _ in $(seq 100); do [ -s victim.lsr ] || sleep 0.1; done
kill -9 $pid
[ -n "$(find seat -perm 600)" ] || fail "others can read the seat file"
start victim join "$address" --key "open sesame" --seat-file seat --record victim.lsr
same_end 480 host other victim
grep -q "seat file is out of date" other.err || fail "the player was not told of the seat file"
grep -q "commands lost" victim.err || fail "the player was not told of lost commands"
[ "$(grep -c joins other.err)" = 4 ] || fail "the player did not get the seat back"
"$lockstow" verify host.lsr host.1.lsr victim.lsr victim.1.lsr

# The host is killed, and the others finish. One of them crashes too, and the same command finds the new host.
echo "$key" > key
start_host --frames 600 --key-file key --players 4
host=$pid
start one join "$address" --key "$key" --timeout 2
LOCKSTOW_KEY=$key start two join "$address" --timeout 2
start three join "$address" --key "$key" --timeout 2 --seat-file three
three=$pid
await three "player 3 joins"
sleep 1
kill -9 $host
await three "now the host"
kill -9 $three
start three join "$address" --key "$key" --timeout 2 --seat-file three
same_end 600 one two three

# A newcomer to the large match sees how far its state has come.
start newcomer join "$(grep -o '127\.0\.0\.1:[0-9]*' large.err)" --key large --timeout 60
await newcomer "^receiving the match: [0-9]* of [0-9]* KB"
await large "player 1 joins"
kill $pid $large
wait

# A host outlives its terminal under nohup, and the reader of its output.
mkfifo pipe
nohup "$lockstow" host --port 0 --key "$key" --content "$content" --bot --frames 60 > pipe 2> host.err &
host=$!
address=$(head -1 pipe | grep -o '127\.0\.0\.1:[0-9]*')
kill -HUP $host
start guest join "$address" --key "$key"
same_end 60 guest
wait $host || fail "the host exited with $?"
