#!/usr/bin/env bash
# Runs the blocks of one page of the manual in order, in a scratch folder, and lists what it could not run.
#
#     check_page.sh PAGE.md FOLDER_OF_PROGRAMS
#
# toml       Saved as content.toml. `lockstow check` must find no error and no warning.
# scenario   Run with --audit, on content.toml unless it names other content. It must expect something.
#            A first line such as `# items.toml` or `# belt.scn` gives either block that file name.
# sh         Each command must succeed. The last may exit with 1 or 2 if a text block follows.
# console    Each line that begins with `$ ` is a command, and the lines under it are all that it prints.
# text       All that the last command printed. Here and in a console block, `…` stands for any text.
#
# cpp, c, csharp and cmake blocks are left to tests/snippets. Any other block fails.
# Two comments, each on a line of its own, say what a reader need not see:
#
#     <!-- run: COMMAND -->           runs a command, such as one that makes a file for the next block
#     <!-- not checked: REASON -->    skips the next block, or in a console block only the output
set -uo pipefail

page=$1
programs=$(cd "$2" && pwd) || exit 2
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
text=$(tr -d '\r' <"$page") || exit 2
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT
source "$root/tests/pages/reader_shell.sh"

faults=0 scenarios=0
start=0    # The line at which the block or the comment begins.
excuse=''  # Why the next block is not checked.
command='' output='' status=0 skipped=''  # Of the last command.

fault() {
    echo "${page##*/}:$start: $*"
    faults=$((faults + 1))
}

run() {
    command=$1
    as_reader "$command" >"$scratch/output" 2>&1
    status=$?
    output=$(<"$scratch/output")
    skipped=$(take_skipped)
    [[ -z $skipped ]] || echo "not run, line $start: $skipped"
}

must_have_succeeded() {
    ((status == 0)) || fault "\`$command\` exited with $status:"$'\n'"$output"
    status=0
}

# matches TEXT PATTERN
matches() {
    local rest=$1 pattern=$2
    [[ $pattern == *…* ]] || { [[ $rest == "$pattern" ]]; return; }
    [[ $rest == "${pattern%%…*}"* ]] || return
    rest=${rest#"${pattern%%…*}"} pattern=${pattern#*…}
    while [[ $pattern == *…* ]]; do
        [[ $rest == *"${pattern%%…*}"* ]] || return
        rest=${rest#*"${pattern%%…*}"} pattern=${pattern#*…}
    done
    [[ $rest == *"$pattern" ]]
}

must_have_printed() {
    if ((status > 2)) || [[ -n $excuse ]]; then
        must_have_succeeded
    elif [[ -z $command || -n $skipped ]]; then
        fault "no command that was run comes before this output"
    elif ! matches "$output" "$(printf %s "$1")"; then
        fault "\`$command\` prints something else:"$'\n'"$output"
    fi
    status=0
}

# save BLOCK EXTENSION DEFAULT_NAME: sets `file`.
save() {
    local named="^# ([A-Za-z0-9_/-]+\.$2)"$'\n'
    [[ $1 =~ $named ]] && file=${BASH_REMATCH[1]} || file=$3
    mkdir -p "$(dirname "$file")"
    printf %s "$1" >"$file"
}

check_toml() {
    save "$1" toml content.toml
    run "lockstow check $file"
    [[ $output == *"warnings 0" ]] || fault "the content has errors or warnings:"$'\n'"$output"
    status=0
}

check_scenario() {
    scenarios=$((scenarios + 1))
    [[ $'\n'$1 == *$'\nexpect '* || $1 == *' -> '* ]] || fault "the scenario expects nothing"
    save "$1" scn example.scn
    [[ $'\n'$1 == *$'\ncontent '* ]] || printf 'content "content.toml"\n%s' "$1" >"$file"
    run "lockstow run $file --audit"
    must_have_succeeded
}

# Whether a command goes on in the next line: after a backslash, or in a here-document.
is_unfinished() {
    local here="<<'?([A-Z]+)"
    [[ $1 == *\\ ]] || { [[ $1 =~ $here ]] && [[ $1 != *$'\n'"${BASH_REMATCH[1]}" ]]; }
}

check_sh() {
    local line next
    while IFS= read -r line; do
        while is_unfinished "$line" && IFS= read -r next; do line+=$'\n'$next; done
        [[ -n $line && $line != \#* ]] || continue
        must_have_succeeded
        run "$line"
    done <<<"$1"
}

# In a console block, a command with no lines under it only has to succeed.
check_console() {
    local line next shown=''
    [[ $1 == '$ '* ]] || fault "a console block begins with a command"
    while IFS= read -r line; do
        if [[ $line != '$ '* ]]; then
            [[ -z $shown$line ]] || shown+=$line$'\n'
            continue
        fi
        if [[ -n $shown ]]; then must_have_printed "$shown"; else must_have_succeeded; fi
        while is_unfinished "$line" && IFS= read -r next; do line+=$'\n'$next; done
        shown=''
        run "${line#'$ '}"
    done <<<"$1"$'$ :'
    command=''
}

# check_block LANGUAGE BLOCK
check_block() {
    [[ -z $excuse ]] || echo "not checked, line $start: $excuse"
    if [[ -z $excuse || $1 == console ]]; then
        case $1 in
        toml | scenario | sh | console) "check_$1" "$2" ;;
        text) must_have_printed "$2" ;;
        cpp | c | csharp | cmake) ;;
        *) fault "nothing checks a block marked '$1'; see tests/pages/check_page.sh" ;;
        esac
    fi
    excuse=''
}

prepare_folder "$text"
fence='^( *)(```+|~~~+) *([^ ]*)' hidden_command='^<!-- run: (.+) -->$' hidden_excuse='^<!-- not checked: (.+) -->$'
number=0
while IFS= read -r -u 3 page_line; do
    number=$((number + 1))
    if [[ $page_line =~ $hidden_command ]]; then
        hidden=${BASH_REMATCH[1]}
        must_have_succeeded
        start=$number
        run "$hidden"
    elif [[ $page_line =~ $hidden_excuse ]]; then
        excuse=${BASH_REMATCH[1]}
    elif [[ $page_line =~ $fence ]]; then
        indent=${BASH_REMATCH[1]} closing=${BASH_REMATCH[1]}${BASH_REMATCH[2]} language=${BASH_REMATCH[3]} block=''
        [[ $language == text ]] || must_have_succeeded
        start=$number
        while IFS= read -r -u 3 page_line && number=$((number + 1)) && [[ $page_line != "$closing" ]]; do
            block+=${page_line#"$indent"}$'\n'
        done
        [[ $page_line == "$closing" ]] || fault "the block is not closed"
        check_block "$language" "$block"
    fi
done 3<<<"$text"
must_have_succeeded

echo "${page##*/}: $scenarios scenarios, $faults faults"
((faults == 0))
