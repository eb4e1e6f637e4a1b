#!/bin/bash
# Headless GNOME Shell, with the real portals and PipeWire.
set -euo pipefail

packages=(
    gnome-shell xdg-desktop-portal xdg-desktop-portal-gnome pipewire wireplumber libglib2.0-bin
    gstreamer1.0-pipewire gstreamer1.0-tools gstreamer1.0-plugins-base libgl1-mesa-dri
    xvfb openbox dbus at-spi2-core mousepad python3-gi gir1.2-gtk-3.0 fonts-dejavu-core
)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=900 "${packages[@]}" >/dev/null
fi
