# Builds and tests on real Linux, macOS and Windows. actionlint accepts this file, but it has never
# been run. The hosted Windows and macOS machines have no usable GPU, so there `cpu` is what is tested.
name: systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: ./dev test
      - run: ./dev long-test

  macos:
    runs-on: macos-14
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: ./dev build -DGLC_BUILD_TESTS=OFF
      - run: build/glcluster verify
      # Tests that need Linux's linker or drivers are left unbuilt.
      - name: Test the library
        run: |
          cmake -S . -B build -DGLC_BUILD_TESTS=ON
          cmake --build build --parallel 3 --target test_{exact,data,kmeans,engines,model,same_bits}
          ctest --test-dir build --output-on-failure --no-tests=error \
              --tests-regex '^(exact|data|kmeans|engines|model|same_bits)(\.|$)'

  msys2:
    runs-on: windows-2022
    timeout-minutes: 40
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - run: git config --global core.autocrlf false
        shell: bash
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: rgamble/libcsv
          ref: b1d5212831842ee5869d99bc208a21837e4037d5 # 3.0.3
          path: build-libcsv
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          pacboy: >-
            gcc:p cmake:p ninja:p glew:p glfw:p zlib:p libiconv:p jansson:p cairo:p libutf8proc:p
            libstemmer:p libpng:p libjpeg-turbo:p libexif:p
      - name: Build libcsv, which MSYS2 lacks
        working-directory: build-libcsv
        run: |
          gcc -O2 -c libcsv.c
          ar rcs "$MINGW_PREFIX/lib/libcsv.a" libcsv.o
          cp csv.h "$MINGW_PREFIX/include"
      - run: cmake -S . -B build -G Ninja
      - run: cmake --build build
      - run: ctest --test-dir build --output-on-failure --no-tests=error
      - run: build/glcluster verify

  clang-cl:
    runs-on: windows-2022
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: >-
          cmake -S . -B build -T ClangCL
          --toolchain "$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake"
      - run: cmake --build build --config Release --parallel
      - run: ctest --test-dir build --build-config Release --output-on-failure --no-tests=error
      - run: build/Release/glcluster verify

  zip:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: ./dev windows
      - uses: actions/upload-artifact@v4
        with:
          name: windows-zip
          path: build/glcluster-*-windows.zip

  unpacked-zip:
    needs: zip
    runs-on: windows-2022
    timeout-minutes: 10
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: windows-zip
      - run: |
          7z x glcluster-*-windows.zip
          cd glcluster-*-windows/
          ./glcluster verify
          ./glcluster kmeans datasets/iris.csv -k 3 --engine cpu --plot iris.png
