# Builds the commands and the wheels for a tag such as v0.1.0, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: rustup update stable --no-self-update
      - name: Build the commands
        if: runner.os != 'Linux'
        run: cargo install --locked --path . --root staged
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          args: --release --locked --manifest-path python/Cargo.toml --out dist
          # On Linux the commands are built in the wheel's container, so that both need only glibc 2.17.
          manylinux: "2014"
          before-script-linux: cargo install --locked --path . --root staged
      - name: Run the example
        run: staged/bin/stablehlo-interp examples/training/train.mlir --infeed examples/training/batches.npy
      - name: Pack the commands
        run: |
          mkdir packed
          cp staged/bin/* LICENSE README.md packed/
          tar -czf "stablehlo-oracle-$GITHUB_REF_NAME-$TARGET.tar.gz" -C packed .
          mkdir upload
          cp dist/*.whl ./*.tar.gz upload/
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: upload

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes
