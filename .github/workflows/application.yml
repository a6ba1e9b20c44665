name: Application

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build, check and pack
        run: python scripts/build_app.py
      - uses: actions/upload-artifact@v4
        with:
          name: Assessor-${{ runner.os }}
          path: dist/*.zip
          if-no-files-found: error
