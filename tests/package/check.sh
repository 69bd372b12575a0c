#!/usr/bin/env bash
# check.sh BUILD_FOLDER: packs a finished build, and uses Lockstow as a stranger would, outside the checkout.
set -euo pipefail
build=$(realpath "$1")
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$checkout/tests/package" projects

fail() {
    echo "package: $*" >&2
    exit 1
}

# configure PROJECT FOLDER [CMAKE_OPTION...]
configure() {
    cmake -S "projects/$1" -B "$2" -G Ninja --log-level=WARNING "${@:3}" >/dev/null
}

echo "== cpack and cmake --install"
rm -rf "$build/packages"
cpack --config "$build/CPackConfig.cmake" -B "$build/packages" | grep generated
cmake --install "$build" --prefix installed >/dev/null
# The tests below use the archive, at a place that the build never heard of.
mkdir prefix
tar -xzf "$build"/packages/lockstow-*.tar.gz -C prefix --strip-components=1
dpkg-deb --extract "$build"/packages/lockstow_*.deb deb
dpkg-deb --field "$build"/packages/lockstow_*.deb Depends | grep libzstd || fail "the .deb does not depend on zstd"
for tree in installed deb/usr; do
    diff <(cd prefix && find . | sort) <(cd "$tree" && find . | sort) || fail "$tree differs from the archive"
done
if grep -rlF "$checkout" prefix --include='*.cmake' --include='*.h' --include='*.hpp'; then
    fail "those files point into the checkout"
fi

echo "== the installed program"
content=$PWD/prefix/share/lockstow/examples/diamond_belt/content.toml
prefix/bin/lockstow test prefix/share/lockstow/examples/diamond_belt
deb/usr/bin/lockstow init starter
installed/bin/lockstow test starter

echo "== find_package"
configure consumer whole "-DCMAKE_PREFIX_PATH=$PWD/prefix" "-DPARTS=core;cli_net;c"
cmake --build whole
whole/game netsim --content "$content" --frames 120
ctest --test-dir whole --output-on-failure --no-tests=error
whole/belt "$content" | tail -n 1
prefix/bin/lockstow verify belt.lsr

echo "== all installed headers, and the examples of the last release"
find prefix/include -name '*.hpp' -printf '#include <%P>\n' | c++ -std=c++20 -fsyntax-only -Iprefix/include -xc++ -
"$checkout/tests/package/released.sh" prefix

echo "== the tutorial's folder"
cp -r "$checkout/tools/examples/tutorial/chase" projects/chase
configure chase chase "-DCMAKE_PREFIX_PATH=$PWD/prefix"
cmake --build chase

echo "== find_package, where only cereal and xxHash are installed"
mkdir -p sparse/include sparse/lib
cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }
ln -s "$(cached LOCKSTOW_cereal_INCLUDE_DIR)/cereal" "$(cached LOCKSTOW_xxhash_INCLUDE_DIR)/xxhash.h" sparse/include
ln -s "$(cached LOCKSTOW_libxxhash_LIBRARY)" sparse/lib
sparse=("-DCMAKE_FIND_ROOT_PATH=$PWD/sparse" "-DCMAKE_PREFIX_PATH=/;$PWD/prefix"
    "-Dlockstow_DIR=$(echo "$PWD"/prefix/lib*/cmake/lockstow)" -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY)
configure consumer small "${sparse[@]}" "-DPARTS=core;c"
cmake --build small
if configure consumer small "-DPARTS=replay" 2>errors; then fail "replay was found without zstd"; fi
grep "replay lacks: .*zstd" errors || fail "$(cat errors)"

echo "== FetchContent from git, with the same two"
mkdir repository
tar -C "$checkout" --exclude=./build --exclude=./.git --exclude=./.cache -c . | tar -x -C repository
git -C repository init -q -b main
git -C repository add -A
git -C repository -c user.name=Lockstow -c user.email= -c commit.gpgsign=false commit -q -m "The checkout"
configure from_git fetched "${sparse[@]}" "-DLOCKSTOW_URL=file://$PWD/repository" -DLOCKSTOW_COMMIT=main
cmake --build fetched
[[ $(find fetched -name 'liblockstow*' -printf %f) == liblockstow_core.a ]] || fail "more than the linked part was built"
ctest --test-dir fetched -N | grep "Total Tests: 0" || fail "Lockstow's tests are part of the consumer's"

hash=$(fetched/counter)
for other in small whole; do
    [[ $("$other/counter") == "$hash" ]] || fail "the consumers' hashes differ"
done
echo "Every consumer ends on $hash. The packages are in $build/packages."
