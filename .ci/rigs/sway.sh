#!/bin/bash
# Headless sway, with the clients that check Theia's captures and clipboard.
set -euo pipefail

packages=(
    sway grim wl-clipboard xkb-data util-linux
    xvfb openbox dbus at-spi2-core mousepad python3-gi gir1.2-gtk-3.0 fonts-dejavu-core
)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=900 "${packages[@]}" >/dev/null
fi
