"""Chords and typed text that no mode and no confirmation allows."""

import re
from collections.abc import Iterable

from theia_native.keys import MODIFIERS, canonical_key

# "win" is Command on macOS. Every platform's chords are blocked everywhere, since a window may
# show a remote desktop or a virtual machine.
_CHORDS_BY_REASON = {
    "locks the screen": "win+l ctrl+alt+l ctrl+win+q",
    "ends the session": """ctrl+alt+delete ctrl+alt+decimal ctrl+alt+end ctrl+alt+backspace
        win+shift+q sleep""",
    "forces a program to close": "alt+f4 win+alt+escape ctrl+alt+escape ctrl+win+escape",
    "deletes without the trash": """shift+delete win+shift+backspace win+alt+backspace
        win+alt+delete""",
    "leaves the graphical session": " ".join(f"ctrl+alt+f{number}" for number in range(1, 13)),
    "sends a kernel request": " ".join(f"alt+printscreen+{letter}" for letter in "bcefikorsu"),
}
_CHORDS = [
    (frozenset(chord.split("+")), reason)
    for reason, chords in _CHORDS_BY_REASON.items()
    for chord in chords.split()
]

_DOWNLOADER = "curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod"
_FETCH = re.compile(rf"\b(?:{_DOWNLOADER}|downloadstring|fetch(?= -| http))\b")
_SHELL = r"(?:(?:ba|z|da|k|c|tc|fi|a)?sh|iex|invoke-expression|pwsh|powershell)"
_SCRIPTING = r"(?:python[\d.]{0,5}|perl|ruby|node|php)"
_INTO_SHELL = re.compile(
    r"(?<!\|)\|&? ?(?:(?:sudo|doas|(?:/usr/bin/)?env)"
    r"(?: -\w{1,9}| \w{1,40}=\S{0,80}| root){0,4} ){0,2}"
    rf"(?:/[\w/]{{0,30}}/)?(?:{_SHELL}(?:\.exe)?(?![\w.-])|{_SCRIPTING}(?: -(?: |$)| ?(?:$|[;&)])))"
)
_THEN_RUN = re.compile(rf"(?:&&|;) ?(?:sudo )?(?:{_SHELL} \S|\./\w|chmod \+x|start-process )")
_SUBSTITUTED = re.compile(
    rf"(?:\b(?:{_SHELL}|{_SCRIPTING}|eval|source)|(?:^|[;&] ?)\.)(?: -\w{{1,9}}){{0,3}} ?(?:< )?"
    rf"(?:[<$]?\({{1,2}}|`) ?(?:{_DOWNLOADER}"
    r"|new-object (?:system\.)?net\.webclient)\b|\bmshta(?:\.exe)? https?:"
)
_DISK = r"/dev/(?:[shv]d[a-z]|xvd[a-z]|nvme\d|mmcblk\d|r?disk\d|mapper/|md\d)"
_WIPE = re.compile(
    rf"\bof={_DISK}|> ?{_DISK}"
    rf"|\b(?:mkfs(?:\.\w{{1,9}})?|wipefs|shred|blkdiscard)\b.{{0,80}}?{_DISK}"
    r"|\bformat(?:\.com)?(?: /\S{1,12}){0,4} [a-z]:(?: ?$| /)|\bdiskutil (?:erase|zero|secureerase)"
    r"|\b(?:clear-disk|format-volume) -"
)
_FORK_BOMB = re.compile(
    r"(?<![\w:.])([\w:.]{1,30}) ?(?:\( ?\) ?)?\{ ?\1 ?\| ?\1 ?&|%0 ?\| ?%0|\bfork while fork\b"
    r"|\bwhile ?\(?(?:true|1)\)? ?:? ?(?:os\.)?fork\(\)"
)
_REMOVER = re.compile(r"(?:^|[/(`])(?:rm|rd|rmdir|del|erase|ri|remove-item)$")
_RECURSIVE = re.compile(r"-[dfirv]{0,4}r[dfirv]{0,4}|--recursive|-recurse|(?:/[fq])*/s(?:/[fq])*")
_FORCED = re.compile(r"-[div]{0,3}f[div]{0,3}|--force")
_EVERYTHING = re.compile(
    r"(?:/|~|\$\{?home\}?|\$env:(?:userprofile|systemdrive)|%(?:userprofile|systemdrive)%"
    r"|/(?:home|users)(?:/[^/]+)?|/(?:root|etc|usr|bin|boot|lib|var|system)"
    r"|[a-z]:(?:/?windows(?:/?system32)?|/?users(?:/[^/]+)?)?)[/.*]*[)`]?"
)


def blocked_chord(keys: Iterable[str]) -> str | None:
    """Why holding all of `keys` at once is blocked, or None."""
    down = set()
    for name in keys:
        key = (canonical_key(name) or name).lower()
        down.add(key.removesuffix("right") if key in MODIFIERS else key)
    return next((reason for chord, reason in _CHORDS if chord <= down), None)


def blocked_text(text: str) -> str | None:
    """Why typing `text` is blocked, or None."""
    joined = re.sub(r"\\\r?\n|[\"']", "", text.lower())
    joined = re.sub(r"\|\s+", "| ", joined).replace("\\", "/")
    if _FORK_BOMB.search(" ".join(joined.split())):
        return "is a fork bomb"
    for raw in joined.splitlines():
        line = " ".join(raw.split())
        if _downloads_and_runs(line):
            return "downloads and runs code"
        if _WIPE.search(line):
            return "wipes a disk"
        for command in re.split(r"[;&|]", line):
            if reason := _deletion(command.split()):
                return reason
    return None


def _downloads_and_runs(line: str) -> bool:
    if _SUBSTITUTED.search(line):
        return True
    fetch = _FETCH.search(line)
    return bool(fetch and any(run.search(line, fetch.end()) for run in (_INTO_SHELL, _THEN_RUN)))


def _deletion(words: list[str]) -> str | None:
    if words[-1:] == ["-delete"] and words[-3:-2] == ["find"] and _EVERYTHING.fullmatch(words[-2]):
        return "deletes the root or home folder"
    start = next((index for index, word in enumerate(words) if _REMOVER.search(word)), None)
    if start is None:
        return None
    arguments = words[start + 1 :]
    recursive = any(map(_RECURSIVE.fullmatch, arguments))
    if recursive and any(map(_EVERYTHING.fullmatch, arguments)):
        return "deletes the root or home folder"
    as_root = not {"sudo", "doas"}.isdisjoint(words[:start])
    if as_root and (recursive or any(map(_FORCED.fullmatch, arguments))):
        return "force-deletes as root"
    return None
