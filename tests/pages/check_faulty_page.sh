#!/usr/bin/env bash
# Proves that check_page.sh can fail. In faulty_page.md, the line above each bad block says what must be found in it.
#
#     check_faulty_page.sh FOLDER_OF_PROGRAMS
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")

fail() {
    printf '%s\n\n%s\n' "$found" "$*"
    exit 1
}

found=$(bash "$here/check_page.sh" "$here/faulty_page.md" "$1") && fail "the page passed"
count=0
while IFS=: read -r line _ message; do
    [[ $found == *"faulty_page.md:$((line + 1)):$message"* ]] || fail "not found at line $((line + 1)):$message"
    count=$((count + 1))
done < <(grep -n '^Fault: ' "$here/faulty_page.md")
[[ $found == *", $count faults" ]] || fail "there should be $count faults"
[[ $found == *"not run, line "*": sudo true"* && $found == *"not checked, line "*": it is made up"* ]] ||
    fail "what was skipped is not listed"
