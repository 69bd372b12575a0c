#!/bin/bash
# Plays matches through a meeting server, with each player behind a NAT of its own on loopback.
# Usage: through_nats.sh LOCKSTOW CONTENT.toml NAT.so
nat=$(realpath "$3")
source "$(dirname "$0")/processes.sh"

start_server() {
    : > server.err
    "$lockstow" serve --json "$@" > server.out 2> server.err &
    server=$!
    await server "serving on 127.0.0.1:"
    address=$(grep -o '127\.0\.0\.1:[0-9]*' server.err)
}

stop_server() {
    kill -TERM $server
    wait $server || fail "the server exited with $?"
}

counter() { grep -o "\"$1\": *[0-9]*" server.out | grep -o '[0-9]*$'; }

# behind KIND NAME VERB ARGUMENTS...
homes=0
behind() {
    local environment=("LD_PRELOAD=$nat" "NAT_KIND=$1" "NAT_ADDRESS=127.0.1.$((++homes))"
        "ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0")
    start "${@:2}"
}

# host_behind KIND ARGUMENTS...
host_behind() {
    behind "$1" host host --via "$address" "${@:2}"
    host=$pid
    await host "^invitation: "
    invitation=$(sed -n 's/^invitation: //p' host.err)
}

all_relayed() {
    for name; do
        grep -q '"route": *"relayed"' "$name.out" && ! grep -q "is direct" "$name.err" || fail "$name was not relayed"
    done
}

# refused WORDS VERB ARGUMENTS...
refused() {
    local status=0
    "$lockstow" "${@:2}" --content "$content" --bot > refused.out 2> refused.err || status=$?
    [ $status = 2 ] && grep -q -- "$1" refused.err || fail "not refused with '$1'"
}

# The NAT is one: without a server, nobody gets through it.
behind restricted shut_in host --port 0 --key k
await shut_in "hosting on"
start shut_out join "127.0.1.$homes:$(sed -n 's/^hosting on .*://p' shut_in.err)" --key k
shut_in=${bots[0]}
bots=()

# Port-restricted NATs are punched through, and the match outlives the server.
start_server --port 0
host_behind restricted --frames 420 --timeout 20
behind restricted guest join "$invitation" --timeout 20
await host "is direct"
await guest "is direct"
stop_server
[ ! -s host.out ] || fail "the match was over before the server stopped"
same_end 420 host guest
await shut_out "no host answers"
kill $shut_in

# Symmetric NATs are relayed, on a server with a secret. The invitation is typed in lower case, with spaces.
echo "our game" > secret
start_server --port 0 --secret-file secret
refused "secret is missing or wrong" host --via "$address"
LOCKSTOW_SECRET="our game" host_behind symmetric --frames 180 --timeout 20
refused "cut short" join "${invitation:0:30}"
behind symmetric guest join $(tr 'A-Z-' 'a-z ' <<< "$invitation") --timeout 20
same_end 180 host guest
all_relayed host guest
stop_server
(($(counter packets_forwarded) > 100 && $(counter matches_opened) == 1)) || fail "the server did not count the match"
grep -q "^match 1 closed after .* 2 peers" server.err || fail "the server did not log the match"

# A private match stays on the server. It survives a NAT's new ports, and a restart of the server.
start_server --port 0
host_behind restricted --frames 420 --private --players 3 --timeout 20
grep "^invitation: " host.err > invitation
behind restricted guest join --invitation-file invitation --timeout 20
LOCKSTOW_INVITATION=$invitation behind changing mover join --timeout 20
await mover "player 2 joins"
stop_server
start_server --port "${address#*:}"
same_end 420 host guest mover
all_relayed host guest mover

# The host is killed. The same invitation brings a player back, and a spectator in.
host_behind restricted --frames 600 --players 4 --timeout 2
behind restricted one join "$invitation" --timeout 2
behind restricted two join "$invitation" --timeout 2
behind symmetric three join "$invitation" --timeout 2 --seat-file three
three=$pid
for name in one two three; do await $name "player 3 joins"; done
kill -9 $host
await three "now the host"
kill -9 $three
behind symmetric three join "$invitation" --timeout 2 --seat-file three
behind restricted spectator join "$invitation" --spectate
same_end 600 one two three spectator
all_relayed spectator
stop_server
