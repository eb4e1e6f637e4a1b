name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  conformance:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: python -m pip install -e . pytest pytest-timeout hypothesis mypy types-psutil types-pyautogui

      - name: Type-check this platform's package
        run: python -m mypy -p theia_native.${{ runner.os == 'Windows' && 'windows' || 'macos' }}

      # These would alter the text that the suite types into TextEdit.
      - name: Switch off automatic corrections
        if: runner.os == 'macOS'
        run: |
          for feature in SpellingCorrection Capitalization QuoteSubstitution DashSubstitution PeriodSubstitution; do
            defaults write -g "NSAutomatic${feature}Enabled" -bool false
          done
          defaults write com.apple.TextEdit CorrectSpellingAutomatically -bool false
          defaults write com.apple.TextEdit ApplePersistenceIgnoreState -bool true

      - name: Conformance suite
        run: python -m pytest tests/conformance

      - name: Win32 and UI Automation tests
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        run: python -m pytest -m heavy tests/windows/native
