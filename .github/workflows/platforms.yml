# The compilers that .ci/run cannot reach. The goldens among the tests check that they give the same hashes.
name: MSVC and macOS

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
