name: Verify StableHLO
description: Installs the stablehlo-oracle commands, and shows each error of your StableHLO files in the pull request.
branding:
  icon: check-circle
  color: blue
inputs:
  files:
    description: >-
      Git pathspecs of the tracked files to verify, one on each line. With none, the commands are only installed, for
      later steps to use.
    default: |
      *.mlir
      *.mlirbc
  strict:
    description: Whether what only the spec forbids is an error too.
    default: "false"
runs:
  using: composite
  steps:
    - name: Name this version
      id: version
      shell: bash
      run: |
        digest=$(cd "$GITHUB_ACTION_PATH" && find Cargo.* crates grammar interpreter spec src -type f -print0 |
          LC_ALL=C sort -z | xargs -0 cat | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"
    - name: Restore the commands
      id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/stablehlo-oracle
        key: stablehlo-oracle-${{ runner.os }}-${{ runner.arch }}-${{ steps.version.outputs.digest }}
    - name: Build the commands
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        rustup toolchain install stable --profile minimal --no-self-update
        cargo +stable install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/stablehlo-oracle"
    # The runner converts this path for each shell. In bash's own PATH, the colon of a Windows drive would split it.
    - name: Put the commands on the PATH
      shell: bash
      run: echo "$RUNNER_TEMP/stablehlo-oracle/bin" >> "$GITHUB_PATH"
    - name: Verify
      shell: bash
      env:
        FILES: ${{ inputs.files }}
        STRICT: ${{ inputs.strict }}
      run: bash "$GITHUB_ACTION_PATH/examples/ci/verify-tracked.sh"
