#!/bin/sh
# The real Hermes Agent, in an environment of its own since it pins its dependencies.
set -eu
rig="${THEIA_RIGS:-.rigs}/hermes"
version=0.19.0

if ! command -v git >/dev/null || ! command -v ip >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=900 git iproute2 >/dev/null
fi

if [ ! -f "$rig/installed-$version" ]; then
    python -m venv --clear "$rig"
    "$rig/bin/pip" install --quiet --disable-pip-version-check "hermes-agent==$version"
    touch "$rig/installed-$version"
fi
