#!/bin/bash
# Another X server and Java, for tests/native/x11.
set -euo pipefail

scripts/apt-install tigervnc-standalone-server default-jdk
