# `tools/dev matrix`: builds `lockstow` for other compilers and processors, and checks that each gives the bits of
# build/lockstow. tools/dev sources this file.

all_platforms=(gcc-O0 gcc-O3 libc++-O0 libc++-O3 i686 aarch64 mingw wasm32 newest-gcc newest-clang)
newest=build/conda/newest
newest_packages=(gxx clangxx cmake fmt cli11 cereal xxhash zstd libsodium ncurses nlohmann_json libboost-headers
    tomlplusplus)
example_games=(duel skirmish)

# Sets what the other functions need to know about the platform $1.
describe_platform() {
    packages=() system=() runner=() cc=gcc cxx=g++ archiver=ar flags=-O0 link_flags="" suffix=""
    # Where the libraries come from: the system, Debian's source packages, or conda-forge.
    libraries=source cmake=cmake enet=OFF header_only=ON
    case $1 in
    gcc-O0 | gcc-O3) flags=${1#gcc} libraries=system ;;
    libc++-O0 | libc++-O3)
        packages=(clang libc++-dev libc++abi-dev)
        cxx=clang++ flags="${1#libc++} -stdlib=libc++" libraries=system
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
        flags="-O1 -Wa,-mbig-obj" link_flags=-static suffix=.exe enet=ON
        system=(-DCMAKE_SYSTEM_NAME=Windows)
        runner=(env LC_ALL=C.UTF-8 WINEDEBUG=-all "WINEDLLOVERRIDES=mscoree,mshtml="
            "WINEPREFIX=$PWD/build/matrix/mingw/wine" wine)
        ;;
    wasm32)
        packages=(emscripten)
        export NODE_PATH=/usr/share/nodejs
        cc=emcc cxx=em++ archiver=emar flags="-O1 -fexceptions -DBOOST_TEST_DISABLE_ALT_STACK" suffix=.js
        link_flags="-sNODERAWFS -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sWASM_ASYNC_COMPILATION=0"
        system=(-DCMAKE_TOOLCHAIN_FILE=/usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake)
        runner=(node)
        ;;
    newest-gcc | newest-clang)
        cxx=$PWD/$newest/bin/g++ cmake=$newest/bin/cmake libraries=conda enet=ON header_only=OFF
        [[ $1 == newest-gcc ]] || cxx=$PWD/$newest/bin/clang++
        ;;
    *) fail "there is no platform '$1'; choose from newest ${all_platforms[*]}" ;;
    esac
}

# fetch_source PACKAGE: unpacks Debian's source package in build/matrix/sources/PACKAGE, since Debian builds no
# libraries for most of these targets. A package list of our own leaves the system's as it is.
fetch_source() {
    local folder=$PWD/build/matrix/sources
    [[ -d $folder/$1 ]] && return
    mkdir -p "$folder/lists/partial" "$folder/parts" "$folder/$1.unpacked"
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Identifier: Packages' \
        "Origin: $(. /etc/os-release && echo "${NAME%% *}")" | sort -u >"$folder/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o "Dir::Etc::SourceParts=$folder/parts"
        -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder")
    "${apt[@]}" update
    (cd "$folder" && "${apt[@]}" source --download-only "$1")
    tar -xf "$folder/$1"_*.orig.tar.?z -C "$folder/$1.unpacked" --strip-components=1
    mv "$folder/$1.unpacked" "$folder/$1"
}

# compile_library ARCHIVE PACKAGE FILES FLAG...: compiles the C files of a source package whose paths match the regular
# expression FILES. The flags' paths are relative to the package.
compile_library() {
    [[ -f $1 ]] && return
    fetch_source "$2"
    mkdir -p "$1.objects"
    (
        cd "build/matrix/sources/$2"
        find . -regextype posix-extended -regex "\./$3\.c" -print0 |
            objects=$1.objects xargs -0 -I{} -P "$jobs" \
                bash -c '"$@" -c "$0" -o "$objects/${0//[.\/]/_}.o"' {} "$cc" -w "${@:4}"
    )
    "$archiver" rcs "$1" "$1.objects"/*.o
}

# link_headers PREFIX NAME...: gives a prefix just these of the system's headers, since the rest are for its compiler.
link_headers() {
    local header
    mkdir -p "$1/include" "$1/lib"
    for header in "${@:2}"; do
        ln -sfn "/usr/include/$header" "$1/include/$header"
    done
}

# Fills the prefix $1 with every library that a cross build needs.
stage_from_source() {
    link_headers "$1" boost cereal CLI fmt nlohmann toml++ xxhash.h zstd.h zstd_errors.h
    compile_library "$1/lib/libzstd.a" libzstd 'lib/(common|compress|decompress)/.*' \
        -O1 -DZSTD_DISABLE_ASM -DZSTD_NO_INLINE -DZSTD_TRACE=0
    [[ $enet == ON ]] || return 0
    link_headers "$1" enet sodium sodium.h
    compile_library "$1/lib/libenet.a" enet '[^/]*' -Iinclude
    compile_library "$1/lib/libsodium.a" libsodium 'src/libsodium/.*' \
        -DCONFIGURED -DSODIUM_STATIC -Isrc/libsodium/include/sodium "-I$1/include/sodium"
}

# build_platform PLATFORM TARGET...
build_platform() {
    local folder=$PWD/build/matrix/$1 roots="" search=()
    case $libraries in
    source)
        stage_from_source "$folder/prefix"
        roots=$folder/prefix
        ;;
    conda)
        # conda-forge has no ENet.
        link_headers "$folder/prefix" enet
        ln -sf "$(pkg-config --variable=libdir libenet)/libenet.so" "$folder/prefix/lib"
        roots="$PWD/$newest;$folder/prefix"
        ;;
    esac
    [[ -z $roots ]] || search=("-DCMAKE_FIND_ROOT_PATH=$roots" -DCMAKE_PREFIX_PATH=/
        -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY)
    "$cmake" -S . -B "$folder" -G Ninja "${cmake_options[@]}" -DCMAKE_BUILD_TYPE=Matrix \
        "-DCMAKE_CXX_COMPILER=$(command -v "$cxx")" "-DCMAKE_CXX_FLAGS=$flags" "-DCMAKE_EXE_LINKER_FLAGS=$link_flags" \
        "${system[@]}" "${search[@]}" "-DLOCKSTOW_ENET=$enet" -DLOCKSTOW_SDL=OFF \
        "-DLOCKSTOW_HEADER_ONLY_DEPENDENCIES=$header_only" >/dev/null
    "$cmake" --build "$folder" --parallel "$jobs" --target "${@:2}"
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
    [[ $enet == OFF ]] || (cd "$folder" && show "${runner[@]}" "./chase_online$suffix")
    if [[ $1 == mingw ]]; then
        # The script changes TMPDIR, so Wine starts a second server, which needs what the first saves as it ends.
        WINEPREFIX=$PWD/$folder/wine wineserver --wait
        show tests/cli/accented_folder.sh "$folder/lockstow$suffix" "${runner[@]}"
    fi
}

matrix() {
    local platform expected platforms=() wanted=() targets
    for platform; do
        if [[ $platform == newest ]]; then platforms+=(newest-gcc newest-clang); else platforms+=("$platform"); fi
    done
    (($#)) || platforms=("${all_platforms[@]}")
    for platform in "${platforms[@]}"; do
        describe_platform "$platform"
        wanted+=("${packages[@]}")
    done
    need "${wanted[@]}"
    [[ ${platforms[*]} != *newest* ]] || need_from_conda "$newest" "${newest_packages[@]}" || exit 1
    build
    mkdir -p build/matrix
    expected=$(record_match build/matrix/match.lsr build/lockstow)
    [[ -n $expected ]] || fail "build/lockstow generate printed no hash"

    for platform in "${platforms[@]}"; do
        printf '\n== %s\n' "$platform"
        describe_platform "$platform"
        "$cxx" --version | sed -n 1p
        targets=(lockstow "${example_games[@]}")
        [[ $enet == OFF ]] || targets+=(chase_online test_engine_macros)
        build_platform "$platform" "${targets[@]}"
        check_platform "$platform" "$expected"
    done
    printf '\nThe same hashes on %s; random play ends on %s.\n' "${platforms[*]}" "$expected"
}
