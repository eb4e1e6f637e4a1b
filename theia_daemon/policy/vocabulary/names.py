"""File names and addresses. Their words are someone's content, and command nothing."""

import re

from theia_native.roles import ITEMS, Roles

_PICTURES = "png|jpe?g|gif|svg|webp|bmp|ico|tiff?|heic|avif"
# A list, since "Send to john.doe" and "Delete example.com" have the same shape.
_EXTENSIONS = (
    f"{_PICTURES}|txt|md|rst|rtf|pdf|docx?|xlsx?|pptx?|od[tspg]|csv|tsv|epub|tex|log|eml|ics|vcf"
    "|html?|css|jsx?|tsx?|json|xml|ya?ml|toml|ini|cfg|conf|sql|db|py|ipynb|rb|go|rs|java|kt|php|cs"
    "|[ch]|cpp|hpp|sh|bat|cmd|ps1|exe|msi|deb|rpm|apk|jar|appimage|desktop|dmg|iso|img|bin|bak|tmp"
    "|zip|tar|gz|tgz|xz|bz2|zst|7z|rar|mp[34]|wav|ogg|flac|m4a|mkv|mov|avi|webm|psd|xcf|pem|patch"
)
_EXTENSION = rf"(?<=[\w)\]])\.(?i:{_EXTENSIONS})"
# A size or a date may follow in the same row.
_FILE = re.compile(rf"{_EXTENSION}(?:$|[\t\n]|[ ,]+\d)")
_ANY_FILE = re.compile(r"\w\.[a-z]{2,4}$")
_ONE_WORD_FILE = re.compile(rf"(?<!\S)\S{{1,255}}{_EXTENSION}(?![\w-]|\.\w)")
_ICON_FILE = re.compile(rf"\S+\.(?:{_PICTURES})")
_ADDRESS = re.compile(
    r"(?<![^\s(])(?:[a-z-]{2,20}://\S+|about:\S+|~?/[\w.]\S*"
    r"|(?:localhost|(?:[a-z0-9-]{1,63}\.){1,8}[a-z0-9]{1,20})(?::\d+)?/\S*)"
)
_HOST = re.compile(r"(?<![^\s(])(?:[a-z0-9-]{1,63}\.){1,8}(?:com|org|net|edu|gov|io)\b")
_STAND_IN = "x"

ROWS: Roles = ITEMS | {"row"}
_CAPTIONS: Roles = frozenset({"label", "text", "icon", "image"})


def is_name(label: str, role: str) -> bool:
    """Whether it all names a file or page. On a button, "Delete notes.txt" is a command."""
    label = label.strip()
    if role in ROWS:
        return any(shape.search(label) for shape in (_FILE, _ANY_FILE, _ADDRESS))
    return role in _CAPTIONS and bool(_FILE.search(label)) and not _is_icon_file(label, role)


def without_names(text: str, role: str = "") -> str:
    """Without addresses and one-word file names. A link goes to its address, so that counts."""
    if _is_icon_file(text, role):
        return text
    text = _ONE_WORD_FILE.sub(_STAND_IN, text)
    return text if role == "link" else _HOST.sub(_STAND_IN, _ADDRESS.sub(_STAND_IN, text))


def after_file_name(text: str) -> str | None:
    """What a description says after the last file name in it."""
    ends = [found.end() for found in _ONE_WORD_FILE.finditer(text)]
    return text[ends[-1] :] if ends else None


def _is_icon_file(label: str, role: str) -> bool:
    """A picture without a name of its own is known by its file, such as delete.png."""
    return role in ("button", "icon", "image") and _ICON_FILE.fullmatch(label) is not None
