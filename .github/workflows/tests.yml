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

  oldest: # The lowest version of each library that the requirements allow.
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: |
          pip install uv
          python -m venv .venv
          uv pip install -p .venv --resolution lowest-direct -r requirements.txt -r requirements-dev.txt
      - run: python start.py test

  slow: # The site, with the official Pyodide, and the other slow tests. Here a skip is a failure.
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The earlier releases' lessons are tested too.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: quarto-dev/quarto-actions/setup@v2
        with:
          version: 1.9.38
      - uses: browser-actions/setup-chrome@v2
        id: chrome
      - run: |
          sudo apt-get update
          sudo apt-get install -y poppler-utils libreoffice-calc fonts-noto-cjk
      - run: python start.py site
      # The class server's test makes accounts as root, and is left to .ci/run.
      - run: python start.py test -m slow --ignore tests/test_hub.py
        env:
          LOGREG_CHROMIUM: ${{ steps.chrome.outputs.chrome-path }}
          LOGREG_SITE: build/site
          LOGREG_NO_SKIPS: "1"
