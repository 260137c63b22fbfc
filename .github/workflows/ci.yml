name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        id: early
        with:
          python-version: "3.11.4"
          update-environment: false
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.13
            3.12
            3.11
      - run: bash .ci/run
        env:
          EARLY_PYTHON: ${{ steps.early.outputs.python-path }}
