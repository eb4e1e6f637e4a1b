#!/bin/bash
# Prometheus, systemd-analyze and a browser, for tests/operations.
set -euo pipefail
scripts/apt-install prometheus systemd chromium
python -m pip install --quiet playwright
