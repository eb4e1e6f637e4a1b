"""Launches that are consequential in themselves."""

import re
from collections.abc import Sequence
from pathlib import PureWindowsPath

from theia_daemon.policy.vocabulary.findings import Finding

_PROGRAMS_BY_CATEGORY = {
    "delete": """rm rmdir unlink shred srm dd truncate wipefs blkdiscard mkfs mkswap fdisk sfdisk
        sgdisk parted format diskpart diskutil del erase rd sdelete cipher vssadmin trash trash-put
        trash-empty userdel deluser mv""",
    "power": """shutdown reboot poweroff halt init telinit systemctl loginctl launchctl logoff
        kill killall pkill xkill taskkill tskill pmset gnome-session-quit xfce4-session-logout
        xdg-screensaver xflock4 swaylock i3lock bcdedit""",
    "permissions": """sudo su doas pkexec runas gsudo run0 chmod chown chgrp setfacl icacls takeown
        passwd chpasswd useradd usermod visudo net netsh reg sc iptables nft ufw tccutil spctl
        csrutil security""",
    "install": """apt apt-get aptitude dpkg dnf yum rpm zypper pacman yay apk emerge snap flatpak
        brew port winget choco scoop msiexec installer softwareupdate pip pipx uv uvx conda mamba
        npm npx pnpm yarn gem cargo""",
    "send": "curl wget scp sftp rsync ssh nc ncat socat mail sendmail",
    "run": "mshta rundll regsvr wscript cscript wmic certutil bitsadmin schtasks crontab at xargs",
}
_CATEGORIES = {
    name: category for category, names in _PROGRAMS_BY_CATEGORY.items() for name in names.split()
}
_INTERPRETER_NAMES = """sh bash zsh dash ksh csh tcsh fish busybox cmd powershell pwsh wsl python
    pythonw py pypy perl ruby node deno bun php lua tclsh awk osascript rscript"""
_WRAPPER_NAMES = "env nohup nice ionice setsid timeout stdbuf time start open xdg-open wine"
_TERMINAL_NAMES = """xterm uxterm urxvt konsole gnome-terminal xfce4-terminal mate-terminal kgx
    lxterminal qterminal terminator tilix alacritty kitty foot wezterm x-terminal-emulator wt"""
_INTERPRETERS = frozenset(_INTERPRETER_NAMES.split())
_WRAPPERS = frozenset(_WRAPPER_NAMES.split())
_TERMINALS = frozenset(_TERMINAL_NAMES.split())

_INTERACTIVE_FLAGS = frozenset({"-i", "-l", "--login", "-nologo", "-noprofile", "--version"})
_TERMINAL_COMMAND = re.compile(r"(?:-e|-x|--|--execute|--command(?:=.*)?)", re.DOTALL)
_WRAPPER_OPTION = re.compile(r"-[\w=-]*|\w+=.*|\d+[smh]?", re.DOTALL)
_INSTALLERS = "msi|msix|appx|deb|rpm|pkg|mpkg|apk|flatpakref|snap"
_SCRIPTS = "bat|cmd|ps1|vbs|vbe|wsf|hta|scr|pif|reg|sh|bash|zsh|command|run"
_INSTALLER = re.compile(rf".*\.(?:{_INSTALLERS})|(?:.*[-_ ])?(?:setup|install(?:er)?|unins\w*)")
_SCRIPT = re.compile(rf".*\.(?:{_SCRIPTS})")
_EXECUTABLE = re.compile(
    rf"\S\.(?:{_INSTALLERS}|{_SCRIPTS}|exe|jar|app|appimage|desktop|lnk|cpl|bin|pyw?)(?![\w.-])",
    re.IGNORECASE,
)


def consequence(argv: Sequence[str]) -> Finding | None:
    wrapped = False
    for index, argument in enumerate(argv):
        if wrapped and _WRAPPER_OPTION.fullmatch(argument):
            continue
        # Windows paths take either slash, so this reads those of every platform.
        name = PureWindowsPath(argument).name.lower().removesuffix(".exe").removesuffix(".com")
        if name not in _WRAPPERS:
            return _launch(name, argv[index + 1 :])
        wrapped = True
    return None


def is_executable_name(label: str) -> bool:
    return _EXECUTABLE.search(label) is not None


def _launch(name: str, arguments: Sequence[str]) -> Finding | None:
    family = "mkfs" if name.startswith("mkfs.") else name.rstrip("0123456789.")
    if family in {"flatpak", "snap"} and list(arguments[:1]) == ["run"]:
        return None
    if family in _CATEGORIES:
        return Finding(_CATEGORIES[family], family)
    if family in _INTERPRETERS and any(one.lower() not in _INTERACTIVE_FLAGS for one in arguments):
        return Finding("run", f"{family} with a command")
    if name in _TERMINALS and (
        any(map(_TERMINAL_COMMAND.fullmatch, arguments))
        or (arguments and not arguments[0].startswith("-"))
    ):
        return Finding("run", "terminal with a command")
    if family == "find" and not {"-delete", "-exec", "-execdir"}.isdisjoint(arguments):
        return Finding("run", "find with an action")
    if _INSTALLER.fullmatch(name):
        return Finding("install", "installer")
    return Finding("run", "script") if _SCRIPT.fullmatch(name) else None
