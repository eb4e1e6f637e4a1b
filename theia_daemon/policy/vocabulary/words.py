"""Text as plain words, alike for rules, accessible names and OCR."""

import re
import unicodedata

_CJK = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
# Accents, soft hyphens, zero-width and direction marks. Kana keep their marks.
_INVISIBLE = re.compile("[\u0300-\u036f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_ACCELERATOR = re.compile(
    r"\([_&~]?[A-Za-z]\)|\b(?i:ctrl|strg|alt|shift|maj|umschalt|cmd|meta|super)\+\S+|[⌘⌥⌃⇧]\S*"
)
_MNEMONIC = re.compile(r"[&~](?=\w)")  # An underscore only parts words, which rules ignore.
_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-HJ-Z])")
_WORD = re.compile(rf"[{_CJK}]|[^\W\d_{_CJK}]+|[,;:.!?、。&+/\n(]")
_MISREAD_I = re.compile(r"(?<=[a-z])[1|]{1,2}(?![\d.,])|(?<!\d)[1|](?=[a-z]{3})")
_MISREAD_O = re.compile(r"(?<=[a-z])0(?=[a-z])|\b0(?=[a-z])")

BREAKS = frozenset(",;:.!?、。&+/\n(")


def fold(text: str) -> list[str]:
    """Words and BREAKS, without case, accents, numbers, mnemonics or shortcuts.

    Each Chinese, Japanese or Korean character is a word. Letters that OCR confuses become one.
    """
    if not text.isascii():
        bare = _INVISIBLE.sub("", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", bare)
    text = _MNEMONIC.sub("", _ACCELERATOR.sub(" ", text))
    text = _CASE_CHANGE.sub(" ", text).casefold().replace("l", "i")
    text = _MISREAD_I.sub(lambda run: "i" * len(run[0]), text)
    return _WORD.findall(_MISREAD_O.sub("o", text))


def key(phrase: str) -> str:
    """A rule's word or phrase as it is looked up: folded, with no spaces."""
    if phrase.isascii() and phrase.isalpha():
        return phrase.lower().replace("l", "i")
    return "".join(word for word in fold(phrase) if word not in BREAKS)
