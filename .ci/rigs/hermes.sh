#!/bin/sh
# The real Hermes Agent, in an environment of its own since it pins its dependencies.
set -eu
rig="${THEIA_RIGS:-.rigs}/hermes"
version=0.19.0

scripts/apt-install git iproute2

if [ ! -f "$rig/installed-$version" ]; then
    python -m venv --clear "$rig"
    "$rig/bin/pip" install --quiet --disable-pip-version-check "hermes-agent==$version"
    touch "$rig/installed-$version"
fi
