#!/usr/bin/env bash
# check.sh CMAKE CHECKOUT: configures against made-up prefixes, whose libraries are empty files. Nothing is built.
set -euo pipefail
cmake=$1 checkout=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
only_the_prefix=("-DCMAKE_FIND_ROOT_PATH=$PWD/prefix" -DCMAKE_PREFIX_PATH=/
    -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY)

# probe CONFIGURATION
probe() {
    "$cmake" -S "$checkout/tests/dependencies/probe" -B probe "-DLOCKSTOW=$checkout" -DCMAKE_SYSTEM_NAME=Windows \
        "-DCMAKE_BUILD_TYPE=$1" "${only_the_prefix[@]}" >/dev/null
}

# expect FILE PATTERN
expect() {
    grep -- "$2" "$1" || { echo "$1 lacks: $2" && cat "$1" && exit 1; }
}

xxhash_version() {
    printf '#define XXH_VERSION_MAJOR    %s\n#define XXH_VERSION_MINOR    %s\n' "$1" "$2" >prefix/include/xxhash.h
}

mkdir -p prefix/include/{enet,fmt,toml++} prefix/lib/cmake/zstd prefix/debug/lib
touch prefix/include/{enet/enet.h,fmt/format.h,toml++/toml.h,sodium.h,zstd.h}
touch prefix/lib/{enet,fmt,fmtd,libsodium,zstd}.lib prefix/debug/lib/libsodium.lib
echo 'add_library(zstd::libzstd_static INTERFACE IMPORTED)' >prefix/lib/cmake/zstd/zstdConfig.cmake

xxhash_version 0 7
if probe Release 2>errors; then echo "xxHash 0.7 was accepted" && exit 1; fi
expect errors "needs xxHash 0.8"

xxhash_version 0 10
probe Release
probe Debug
expect probe/found-Release.txt '^zstd links \[zstd::libzstd_static\]'
expect probe/found-Release.txt '^toml links \[\]'
expect probe/found-Release.txt '^enet links .*/enet.lib;ws2_32;winmm\]'
expect probe/found-Release.txt '^fmt links .*/fmt.lib\]'
expect probe/found-Debug.txt '^fmt links .*/fmtd.lib\]'
expect probe/found-Release.txt '^sodium links .*/prefix/lib/libsodium.lib\] defines \[SODIUM_STATIC\]'
expect probe/found-Debug.txt '^sodium links .*/debug/lib/libsodium.lib\]'

# The whole project, with its tests, configures whatever is missing, and says what that is.
rm -r prefix/*
"$cmake" -S "$checkout" -B whole "${only_the_prefix[@]}" >/dev/null 2>warnings || { cat warnings && exit 1; }
expect warnings "lockstow_enet needs enet"
expect whole/CMakeCache.txt "^LOCKSTOW_WERROR:BOOL=OFF"
