#!/bin/bash
# Real applications for tests/jobs, tests/accessibility, tests/names and benchmarks.snapshot.
set -euo pipefail

scripts/apt-install \
    chromium default-jdk featherpad firefox-esr gir1.2-gtk-4.0 gtk-3-examples \
    libatk-wrapper-java-jni libreoffice-calc libreoffice-gtk3 libreoffice-impress libreoffice-writer \
    mousepad x11-utils
