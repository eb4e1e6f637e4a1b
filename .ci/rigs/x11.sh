#!/bin/bash
# Another X server and other toolkits, for tests/native/x11.
set -euo pipefail

scripts/apt-install tigervnc-standalone-server default-jdk python3-tk
