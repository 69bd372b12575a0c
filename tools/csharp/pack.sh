# shellcheck shell=bash
# Makes the NuGet package and the Unity package, and tries them. tools/csharp/dev.sh sources this file.

# A folder for each platform, named as .NET does. Libraries that were built elsewhere and put here are packed too.
csharp_natives=build/csharp/runtimes
csharp_packages=build/csharp/packages
csharp_platform=linux-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')

# The libraries that a program needs, as lines of "NAME PATH", but for those that every Linux has.
own_dependencies() {
    ldd "$1" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so/ { print $1, $3 }'
}

# bundle LIBRARY: copies it with all that it needs. The copies get names of their own, so that they never meet an
# engine's, and end in .so, since Unity ships no other file.
bundle() {
    local folder name path file renames=()
    [[ $(uname) == Linux ]] || fail "packing needs Linux; see docs/csharp.md for other platforms' libraries"
    folder=$csharp_natives/$csharp_platform/native
    rm -rf "$folder" build/csharp/licenses
    mkdir -p "$folder" build/csharp/licenses
    cp -L "$1" "$folder/liblockstow_c.so"
    while read -r name path; do
        file=liblockstow_${name#lib}
        file=${file%%.so*}.so
        cp -L "$path" "$folder/$file"
        renames+=(--replace-needed "$name" "$file")
        copy_license "$(realpath "$path")"
    done < <(own_dependencies "$1")
    for path in cereal/cereal.hpp CLI/CLI.hpp toml++/toml.h nlohmann/json.hpp; do copy_license "/usr/include/$path"; done
    for file in "$folder"/*.so; do
        # One change at a time, since older versions of patchelf damage a file otherwise.
        patchelf --set-soname "${file##*/}" "$file"
        patchelf "${renames[@]}" "$file"
        # shellcheck disable=SC2016
        patchelf --set-rpath '$ORIGIN' "$file"
    done
}

# copy_license FILE: that of the Debian package that the file is from.
copy_license() {
    local package
    if package=$(dpkg-query --search "$1" 2>/dev/null || dpkg-query --search "${1#/usr}" 2>/dev/null); then
        cp -L "/usr/share/doc/${package%%:*}/copyright" "build/csharp/licenses/${package%%:*}.txt"
    else
        echo "tools/dev: found no licence for $1; add it to the packages before you pass them on" >&2
    fi
}

# plugin_settings PLATFORM: tells Unity where a native library runs.
plugin_settings() {
    local system target cpu=x86_64
    case $1 in
    linux-*) system=Linux target=Linux64 ;;
    win-*) system=Windows target=Win64 ;;
    osx-*) system=OSX target=OSXUniversal ;;
    *) fail "the Unity package has no settings for $1" ;;
    esac
    [[ $1 != *-arm64 ]] || cpu=ARM64
    cat <<END
PluginImporter:
  serializedVersion: 2
  platformData:
  - first: {Any: }
    second: {enabled: 0, settings: {}}
  - first: {Editor: Editor}
    second: {enabled: 1, settings: {CPU: $cpu, OS: $system, DefaultValueInitialized: true}}
  - first: {Standalone: $target}
    second: {enabled: 1, settings: {CPU: $cpu}}
END
}

# Unity passes over a package's file that has no .meta. An id follows from the path, so it is the same in every version.
write_meta() {
    printf 'fileFormatVersion: 2\nguid: %s\n' "$(printf 'lockstow/%s' "$1" | md5sum | cut -c 1-32)"
    if [[ -d $1 ]]; then
        echo 'folderAsset: yes'
    elif [[ $1 == Plugins/* ]]; then
        plugin_settings "$(cut -d / -f 2 <<<"$1")"
    fi
}

# pack_for_unity VERSION
pack_for_unity() {
    local folder=build/csharp/unity/package platform path
    rm -rf "$folder"
    mkdir -p "$folder/Plugins"
    cp -r tools/csharp/package/. "$folder"
    cp -r build/csharp/licenses "$folder/Licenses"
    cp LICENSE "$folder/LICENSE.md"
    sed -i "/\"name\":/a\\  \"version\": \"$1\"," "$folder/package.json"
    for platform in "$csharp_natives"/*; do cp -r "$platform/native" "$folder/Plugins/${platform##*/}"; done
    (cd "$folder" && find -- * ! -name '*.meta' | while read -r path; do write_meta "$path" >"$path.meta"; done)
    tar -czf "$csharp_packages/com.lockstow.lockstow-$1.tgz" -C "$folder/.." --sort=name --owner=0 --group=0 package
}

# pack LIBRARY: the C# library has been built.
pack() {
    local version
    rm -rf "$csharp_packages"
    bundle "$1"
    dotnet pack tools/csharp/library --no-build --verbosity quiet --disable-build-servers --output "$csharp_packages"
    version=$(basename "$csharp_packages"/Lockstow.*.nupkg .nupkg)
    pack_for_unity "${version#Lockstow.}"
    ls "$csharp_packages"/*
}

# expect_standalone FOLDER: the native library under it needs nothing from elsewhere.
expect_standalone() {
    local library strangers
    library=$(find "$1" -name liblockstow_c.so -path "*$csharp_platform*")
    [[ -f $library ]] || fail "$1 has no native library"
    strangers=$(own_dependencies "$library" | grep -vF " ${library%/*}/" || true)
    [[ -z $strangers ]] || fail "the packed library needs: $strangers"
}

# Builds and runs the examples outside the checkout, from the packages alone.
try_packages() (
    local root=$PWD outside example path
    outside=$(realpath "$(mktemp -d)")
    trap 'rm -rf "$outside"' EXIT
    unset LD_LIBRARY_PATH
    export NUGET_PACKAGES=$outside/cache
    cp -r "$csharp_packages" tools/examples/csharp_chase tools/examples/csharp_inventory "$outside"
    cd "$outside" || exit
    cp csharp_chase/Example.csproj csharp_inventory
    for example in csharp_chase csharp_inventory; do
        dotnet_build "$example" --source "$outside/packages" --output "$example/out"
    done
    expect_standalone "$outside/csharp_chase/out"
    show dotnet csharp_chase/out/Example.dll
    show dotnet csharp_chase/out/Example.dll verify host.lsr guest.lsr
    dotnet csharp_inventory/out/Example.dll | diff "$root/tools/examples/csharp_inventory/output.txt" -
    [[ -f $(echo cache/lockstow/*/lib/netstandard2.1/Lockstow.xml) ]] || fail "the NuGet package has no documentation"

    tar -xzf packages/*.tgz
    expect_standalone "$outside/package"
    grep -q "\"version\": \"$(basename cache/lockstow/*)\"" package/package.json || fail "the packages' versions differ"
    find package -mindepth 1 ! -name '*.meta' | while read -r path; do
        grep -q '^guid: [0-9a-f]\{32\}$' "$path.meta" || fail "$path has no id"
    done
    echo "The packages work by themselves."
)
