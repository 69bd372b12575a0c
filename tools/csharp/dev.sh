# shellcheck shell=bash
# The `csharp` command of tools/dev, which sources this file.

source tools/csharp/pack.sh

csharp_output=build/csharp/bin
csharp_declarations=tools/csharp/package/Runtime/Interop/Native.g.cs

# Version 8 is the last whose SDK can build for .NET Standard 2.1 without fetching a package.
need_dotnet() {
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
    [[ $(dotnet --version 2>/dev/null) == 8.* ]] && return
    need_from_conda build/conda/csharp dotnet-sdk=8 dotnet-runtime=8 || fail "this needs version 8 of the .NET SDK"
    export DOTNET_ROOT=$PWD/build/conda/csharp/lib/dotnet
    export PATH=$DOTNET_ROOT:$PATH
}

dotnet_build() {
    dotnet build "$@" --configuration Release --verbosity quiet --disable-build-servers -consoleLoggerParameters:NoSummary
}

# declarations write|check
declarations() {
    dotnet_build tools/csharp/generator
    dotnet "$csharp_output/Generator/release/Generator.dll" "$1" tools/c_api/include/lockstow/c "$csharp_declarations" \
        sim/rules tools/csharp/package/Runtime/Rules/Rules.g.cs
}

# build_native TARGET...
build_native() {
    need mono-runtime mono-devel patchelf
    configure release
    cmake --build build --parallel "$jobs" --target lockstow_c "$@"
}

# on_both_runtimes [ARGUMENT]: runs the test program.
on_both_runtimes() {
    local runtime status=0
    dotnet_build tests/csharp
    for runtime in dotnet mono; do
        LD_LIBRARY_PATH=$PWD/build show "$runtime" "$csharp_output/Tests/release/Tests.dll" "$PWD/build" "$@" || status=1
    done
    return $status
}

# csharp_tests [PART_OF_A_NAME]
csharp_tests() {
    build_native number_digests chase lockstow
    build/number_digests >build/number_digests.txt
    declarations check
    on_both_runtimes "$@"
    (($# == 0)) || return 0
    pack build/liblockstow_c.so
    try_packages
}

csharp() {
    need_dotnet
    case ${1:-test} in
    test) csharp_tests "${@:2}" ;;
    generate) declarations write ;;
    bench)
        build_native frame_bench
        on_both_runtimes --bench
        ;;
    calls)
        build_native
        on_both_runtimes --calls
        ;;
    pack)
        build_native
        dotnet_build tools/csharp/library
        pack build/liblockstow_c.so
        ;;
    *) fail "csharp takes test, generate, bench, calls or pack, not '$1'" ;;
    esac
}
