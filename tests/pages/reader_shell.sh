# The shell in which check_page.sh runs a page's commands. It has the project's programs, a few tools for files, and
# stand-ins for what a test cannot run. Any other command is not found, so a page cannot install or reach anything.
# It needs `root`, `programs` and `scratch`.

# A sanitizer's finding must not pass for the status 1 of a finding that the page shows.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:exitcode=70 UBSAN_OPTIONS=${UBSAN_OPTIONS:-}:exitcode=70
full_path=$PATH

as_reader() {
    PATH=$scratch/bin eval "$1" </dev/null
}

skip() {
    echo "$*" >>"$scratch/skipped"
}

# Prints what was skipped since the last call.
take_skipped() {
    paste -s -d ';' "$scratch/skipped"
    : >"$scratch/skipped"
}

refuse() {
    echo "$*" >&2
    return 64
}

# program NAME [VERB ARGUMENT...]: a verb that needs a window, a fixed port, another machine or minutes is not run, but
# its --help must have each option.
program() {
    local name=$1 help word
    shift
    case ${1:-} in
    host | join | serve | play | bench) ;;
    *)
        "$programs/$name" "$@"
        return
        ;;
    esac
    skip "$name $*"
    help=$("$programs/$name" "$1" --help 2>&1)
    if [[ $help != *"Usage: $name $1 "* ]]; then
        [[ " ${VERBS_NOT_BUILT:-} " == *" $1 "* ]] || refuse "$name has no verb $1"
        return
    fi
    for word in "$@"; do
        [[ $word != -* || $help =~ $'\n  '(-.,)?${word%%=*}[\ ,] ]] || refuse "$name $1 has no option $word" || return
    done
}

tools/dev() {
    local PATH=$full_path command=${1:-build}
    [[ $command != csharp || $# == 1 ]] || command+=" \[\?$2"
    skip "tools/dev $*"
    "$root/tools/dev" help | grep "^  $command[] ]" >/dev/null || refuse "tools/dev has no command $*"
}

cmake() {
    local PATH=$full_path
    skip "cmake $*"
    while (($# > 1)); do
        case $1 in
        --preset) grep -q "\"name\": \"$2\"" "$root/CMakePresets.json" || refuse "there is no preset $2" || return ;;
        --target)
            grep -rqE --include=CMakeLists.txt --include='*.cmake' "(program|executable|target)\($2[ )]" "$root/tools" ||
                refuse "there is no target $2" || return
            ;;
        esac
        shift
    done
}

for tool in apt apt-get ctest dotnet git journalctl openssl sudo systemctl; do
    eval "$tool() { skip $tool \"\$@\"; }"
done

for path in "$programs"/*; do
    name=${path##*/}
    [[ -f $path && -x $path && $name != *.* ]] || continue
    eval "$name() { program $name \"\$@\"; }; build/$name() { program $name \"\$@\"; }"
done

# prepare_folder PAGE_TEXT: enters a folder that has the repository's examples and scenarios, and the files that pages
# take for granted: armoury.toml, belt.scn, patched.toml, match.lsr, and alice.lsr and bob.lsr, which differ.
prepare_folder() {
    local tool play='--seed 3 --frames 3600 --rate 0.1'
    mkdir -p "$scratch"/{bin,page/tests,page/tools} && cd "$scratch/page" || exit 2
    : >"$scratch/skipped"
    for tool in cat cp grep head ls mkdir mv sed tail; do ln -s "$(type -P $tool)" "$scratch/bin/"; done
    [[ $1 != *tools/examples* ]] || cp -R "$root/tools/examples" tools/
    [[ $1 != *tests/scenarios* ]] || cp -R "$root/tests/scenarios" tests/
    cp "$root"/tests/scenarios/{armoury.toml,belt.scn} .
    sed 's/draw_frames = 12/draw_frames = 13/' armoury.toml >patched.toml
    [[ $1 != *' match.lsr'* ]] || lockstow generate --content armoury.toml $play -o match.lsr >/dev/null
    if [[ $1 == *' alice.lsr'* ]]; then
        lockstow generate --content armoury.toml $play --changes -o alice.lsr >/dev/null
        lockstow generate --content patched.toml $play --changes -o bob.lsr >/dev/null
    fi
}
