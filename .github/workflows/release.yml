name: Release

on:
  push:
    tags: ["v*.*.*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: Build ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, os: ubuntu-24.04, program: acgate }
          - { target: aarch64-unknown-linux-musl, os: ubuntu-24.04-arm, program: acgate }
          - { target: x86_64-apple-darwin, os: macos-latest, program: acgate }
          - { target: aarch64-apple-darwin, os: macos-latest, program: acgate }
          - { target: x86_64-pc-windows-msvc, os: windows-latest, program: acgate.exe }
    env:
      TARGET: ${{ matrix.target }}
      FOLDER: target/${{ matrix.target }}/dist
      PROGRAM: ${{ matrix.program }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Check that the tag is the crate's version
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Build a static binary
        if: runner.os == 'Linux'
        run: |
          docker build --target binary --output "$FOLDER" .
          file "$FOLDER/$PROGRAM" | grep --extended-regexp 'static(ally|-pie) linked'
      - name: Build
        if: runner.os != 'Linux'
        run: |
          rustup target add "$TARGET"
          cargo build --profile dist --locked --target "$TARGET"
      - name: Gate this repository with it
        # This one is built on an Arm machine.
        if: matrix.target != 'x86_64-apple-darwin'
        run: '"$FOLDER/$PROGRAM" check --rev HEAD'
      - run: .ci/package.sh "$TARGET" "$FOLDER/$PROGRAM" dist
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  publish:
    name: Publish the release
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write # To create the release.
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: dist
          merge-multiple: true
      - run: sha256sum --check ./*.sha256
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
