#!/bin/bash
# Real applications for tests/jobs and benchmarks.snapshot.
set -euo pipefail

scripts/apt-install \
    chromium featherpad firefox-esr gir1.2-gtk-4.0 gtk-3-examples libreoffice-calc \
    libreoffice-gtk3 mousepad default-jdk libatk-wrapper-java-jni x11-utils
