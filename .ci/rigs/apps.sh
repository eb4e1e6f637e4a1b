#!/bin/bash
# Real applications for tests/jobs and benchmarks.snapshot.
set -euo pipefail

packages=(chromium featherpad gir1.2-gtk-4.0 gtk-3-examples libreoffice-calc libreoffice-gtk3 mousepad)

if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update -qq
    apt-get install -qq -y --no-install-recommends "${packages[@]}" >/dev/null
fi
