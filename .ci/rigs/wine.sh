#!/bin/bash
# Windows Python under Wine, with the project's dependencies as Windows would resolve them.
set -euo pipefail

rig=$(realpath -m "${THEIA_RIGS:-.rigs}")/wine
mkdir -p "$rig"

scripts/apt-install wine wine64 xvfb xauth fonts-liberation binutils-mingw-w64-x86-64

if [ ! -f "$rig/python/python.exe" ]; then
    rm -rf "$rig/python" # micromamba refuses the folder that a failed attempt leaves.
    micromamba create -y -p "$rig/python" --platform win-64 --override-channels \
        -c conda-forge python=3.11 2>&1 | tail -n 5
fi

# pip evaluates markers for the machine it runs on; uv does so for the target.
python -m pip install -q uv
python -m uv pip install -q --target "$rig/site" --python-platform x86_64-pc-windows-msvc \
    --python-version 3.11 --link-mode copy -r pyproject.toml pytest pytest-timeout hypothesis
echo "import site, sys; site.addsitedir(sys.prefix + '/../site')" \
    >"$rig/python/Lib/site-packages/rig.pth"

# Rust extensions such as pydantic-core need this call, which Wine 8 has under another name.
shim=$rig/prefix/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -f "$shim" ]; then
    export WINEPREFIX=$rig/prefix WINEDEBUG=-all
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    # Without DpiScalingVer, Wine makes every process per-monitor aware by itself.
    xvfb-run -a sh -c 'wine wineboot -i && wine winecfg -v win10 &&
        wine reg add "HKCU\Control Panel\Desktop" /v DpiScalingVer /t REG_DWORD /d 1 /f &&
        wineserver -w' >/dev/null 2>&1
    printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng=advapi32.SystemFunction036\n' \
        >"$rig/shim.def"
    x86_64-w64-mingw32-ld --shared -e 0 -o "$shim" "$rig/shim.def"
fi
