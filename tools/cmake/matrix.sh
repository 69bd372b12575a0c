# `tools/dev matrix`: builds `lockstow` for other compilers and processors, and checks that each gives the bits of
# build/lockstow. tools/dev sources this file.

all_platforms=(gcc-O0 gcc-O3 libc++-O0 libc++-O3 i686 aarch64 mingw wasm32)
example_games=(duel skirmish)

# Sets what the other functions need to know about the platform $1.
describe_platform() {
    packages=() system=() runner=() cc=gcc cxx=g++ archiver=ar flags=-O0 link_flags="" suffix="" foreign=true
    case $1 in
    gcc-O0 | gcc-O3) flags=${1#gcc} foreign=false ;;
    libc++-O0 | libc++-O3)
        packages=(clang libc++-dev libc++abi-dev)
        cxx=clang++ flags="${1#libc++} -stdlib=libc++" foreign=false
        ;;
    i686 | aarch64)
        packages=("g++-$1-linux-gnu" qemu-user)
        cc=$1-linux-gnu-gcc cxx=$1-linux-gnu-g++ archiver=$1-linux-gnu-ar flags+=" -Wno-psabi" link_flags=-static
        system=(-DCMAKE_SYSTEM_NAME=Linux "-DCMAKE_SYSTEM_PROCESSOR=$1")
        runner=("qemu-${1/i686/i386}")
        ;;
    mingw)
        packages=(g++-mingw-w64-x86-64-posix wine wine64)
        cc=x86_64-w64-mingw32-gcc-posix cxx=x86_64-w64-mingw32-g++-posix archiver=x86_64-w64-mingw32-ar
        # Without optimisation there are so many sections that the archiver takes minutes.
        flags="-O1 -Wa,-mbig-obj" link_flags=-static suffix=.exe
        system=(-DCMAKE_SYSTEM_NAME=Windows)
        runner=(env WINEDEBUG=-all "WINEDLLOVERRIDES=mscoree,mshtml=" "WINEPREFIX=$PWD/build/matrix/mingw/wine" wine)
        ;;
    wasm32)
        packages=(emscripten)
        export NODE_PATH=/usr/share/nodejs
        cc=emcc cxx=em++ archiver=emar flags="-O1 -fexceptions -DBOOST_TEST_DISABLE_ALT_STACK" suffix=.js
        link_flags="-sNODERAWFS -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sWASM_ASYNC_COMPILATION=0"
        system=(-DCMAKE_TOOLCHAIN_FILE=/usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake)
        runner=(node)
        ;;
    *) fail "there is no platform '$1'; choose from ${all_platforms[*]}" ;;
    esac
}

# Debian has no zstd for most of these targets, so its source package is fetched, with a package list of our own that
# leaves the system's as it is.
fetch_zstd() {
    local folder=$PWD/build/matrix/zstd
    [[ -d $folder/source ]] && return
    mkdir -p "$folder/lists/partial" "$folder/parts" "$folder/unpacked"
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Identifier: Packages' \
        "Origin: $(. /etc/os-release && echo "${NAME%% *}")" | sort -u >"$folder/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o "Dir::Etc::SourceParts=$folder/parts"
        -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder")
    "${apt[@]}" update
    (cd "$folder" && "${apt[@]}" source --download-only libzstd)
    tar -xf "$folder"/libzstd_*.orig.tar.?z -C "$folder/unpacked" --strip-components=1
    mv "$folder/unpacked" "$folder/source"
}

# Fills the prefix $1 with just the headers that we use, since the rest of /usr/include is for the host, and with zstd.
stage_dependencies() {
    local header
    mkdir -p "$1/include" "$1/lib"
    for header in boost cereal CLI fmt nlohmann toml++ xxhash.h zstd.h zstd_errors.h; do
        ln -sfn "/usr/include/$header" "$1/include/$header"
    done
    [[ -f $1/lib/libzstd.a ]] && return
    fetch_zstd
    local source=$PWD/build/matrix/zstd/source/lib
    (
        cd "$1/lib"
        printf '%s\0' "$source"/{common,compress,decompress}/*.c |
            xargs -0 -n 4 -P "$jobs" "$cc" -c -O1 -DZSTD_DISABLE_ASM -DZSTD_NO_INLINE -DZSTD_TRACE=0
        "$archiver" rcs libzstd.a ./*.o
    )
}

# build_platform PLATFORM TARGET...
build_platform() {
    local folder=$PWD/build/matrix/$1 search=()
    if $foreign; then
        stage_dependencies "$folder/prefix"
        search=("-DCMAKE_FIND_ROOT_PATH=$folder/prefix" -DCMAKE_PREFIX_PATH=/
            -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY)
    fi
    cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Matrix "-DCMAKE_CXX_COMPILER=$(command -v "$cxx")" \
        "-DCMAKE_CXX_FLAGS=$flags" "-DCMAKE_EXE_LINKER_FLAGS=$link_flags" "${system[@]}" "${search[@]}" \
        -DLOCKSTOW_ENET=OFF -DLOCKSTOW_HEADER_ONLY_DEPENDENCIES=ON >/dev/null
    cmake --build "$folder" --parallel "$jobs" --target "${@:2}"
}

# record_match REPLAY PROGRAM...: records the same random play with any build, and prints its last hash.
record_match() {
    "${@:2}" generate --content tools/examples/diamond_belt/content.toml --actors 100 --players 8 --frames 2000 \
        --rate 10 --seed 1 --json -o "$1" | sed -n 's/.*"hash": *"\([0-9a-f]\{16\}\)".*/\1/p'
}

# check_platform PLATFORM EXPECTED_HASH
check_platform() {
    local folder=build/matrix/$1 hash game
    local program=("${runner[@]}" "$folder/lockstow$suffix")
    hash=$(record_match "$folder/match.lsr" "${program[@]}")
    [[ $hash == "$2" ]] || fail "$1 ends on the hash '$hash', not $2; run: build/lockstow bisect $folder/match.lsr"
    show "${program[@]}" test tests/golden
    for game in "${example_games[@]}"; do
        show "${runner[@]}" "$folder/$game$suffix" test "tests/examples/golden/$game"
    done
    show build/lockstow verify "$folder/match.lsr"
}

matrix() {
    local platform expected platforms=("$@") wanted=()
    (($#)) || platforms=("${all_platforms[@]}")
    for platform in "${platforms[@]}"; do
        describe_platform "$platform"
        wanted+=("${packages[@]}")
    done
    need "${wanted[@]}"
    build
    mkdir -p build/matrix
    expected=$(record_match build/matrix/match.lsr build/lockstow)
    [[ -n $expected ]] || fail "build/lockstow generate printed no hash"

    for platform in "${platforms[@]}"; do
        printf '\n== %s\n' "$platform"
        describe_platform "$platform"
        build_platform "$platform" lockstow "${example_games[@]}"
        check_platform "$platform" "$expected"
    done
    printf '\nThe same hashes on %s; random play ends on %s.\n' "${platforms[*]}" "$expected"
}
