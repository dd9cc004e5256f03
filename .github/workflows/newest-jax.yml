# CI pins JAX, so that a new release fails no pull request. This run tells of one that needs work here.
name: Newest JAX

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          # On a Python that JAX has dropped, pip would quietly take an older JAX.
          python-version: "3.x"
      - run: rustup update stable --no-self-update
      - run: pip install --upgrade ./python pytest jax flatbuffers safetensors
      # The tests would be skipped if JAX could not be imported.
      - run: python -c 'import jax; print(jax.__version__)'
      - run: pytest python/tests
