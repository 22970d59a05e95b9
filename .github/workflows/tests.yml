name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 1 * *" # Monthly, to notice a library upgrade that breaks a lesson.

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: browser-actions/setup-chrome@v2
        id: chrome
      - run: python start.py test
        env:
          LOGREG_CHROMIUM: ${{ steps.chrome.outputs.chrome-path }}
      - if: matrix.os == 'ubuntu-latest' && matrix.python == '3.11'
        run: |
          .venv/bin/ruff check .
          .venv/bin/ruff format --check .
          .venv/bin/mypy
