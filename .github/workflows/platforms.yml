# The compilers that .ci/run cannot reach. The goldens among the tests check that they give the same hashes.
# The last job makes the C# packages.
name: "MSVC, macOS and C#"

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: MSVC, os: windows-latest, bootstrap: bootstrap-vcpkg.bat }
          - { name: macOS, os: macos-latest, bootstrap: bootstrap-vcpkg.sh }
    env:
      VCPKG_ROOT: ${{ github.workspace }}/build/vcpkg-root
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          path: build/vcpkg-root
      - name: Set vcpkg up
        run: ./build/vcpkg-root/${{ matrix.bootstrap }} -disableMetrics
      - name: Configure
        run: cmake --preset vcpkg
      - name: Build
        run: cmake --build build/vcpkg --config Release --parallel 3
      - name: Test
        run: ctest --test-dir build/vcpkg --build-config Release --parallel 3 --output-on-failure --no-tests=error

  csharp:
    name: "C#"
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.0.x
      - name: Choose version 8 of the SDK
        run: dotnet new globaljson --sdk-version 8.0.100 --roll-forward latestFeature
      - name: Test and pack
        run: tools/dev csharp
      - uses: actions/upload-artifact@v4
        with:
          name: csharp-packages
          path: build/csharp/packages
