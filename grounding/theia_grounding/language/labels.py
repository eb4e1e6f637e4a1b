"""Brings labels and descriptions to forms that can be compared."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

_CACHED = 16_384
_MNEMONIC = re.compile(r"\(\s*[&_]?[a-z0-9]\s*\)(?=[\s.:>]*$)|(?<![^\s])[&_](?=\w)|(?<=\w)&(?=\w)")
_TRAILING_SHORTCUT = re.compile(
    r"(?<=\S)[\s(]+(?:(?:ctrl|strg|alt|shift|maj|umschalt|cmd|meta|super)\s*\+|[⌘⌥⇧⌃]).*$|\t.*$"
    r"|(?<=\w) \(f\d\d?\)$"
)
SHORTCUT = re.compile(r"(?:\w+\s?\+\s?)+\S+|[⌘⌥⇧⌃]+\s?\w+|F\d+|Del|Entf|Suppr|Esc")
"""A key or a chord, as menus show them."""
_WORD = re.compile(r"[^\W_]+(?:(?:(?<=\d)[.,](?=\d))[^\W_]+)*[+#%]*")
_ASIDE = re.compile(r"\s*[(\[][^()\[\]]*(?:[)\]]|$)")
_IDEOGRAPH = re.compile(r"[぀-ヿ㐀-鿿]")
_OTHER_SCRIPT = re.compile(r"[Ѐ-ӿ가-힣]")
CYRILLIC_TWINS, LATIN_TWINS = "АВЕКМНОРСТХаеорсух", "ABEKMHOPCTXaeopcyx"
"""Letters that are drawn alike."""
_LOOKALIKES = str.maketrans(
    "i1|0ー一十力口卜夕工" + CYRILLIC_TWINS.lower(), "lllo--+カロトタエ" + LATIN_TWINS.lower()
)
_URL = re.compile(
    r"^\W{0,2}?(?:[a-z]+:/|www\.|about:|localhost\b|/\w+/|\d+\.\d+\.\d+\.\d+)"
    r"|^[\w.-]+\.(?:com|org|net|edu|gov|io|cn|de|fr|uk|jp)(?:[/:]\S*)?$",
    re.IGNORECASE,
)


@lru_cache(_CACHED)
def words_of(label: str) -> tuple[str, ...]:
    """Lower-case words, without mnemonics, shortcuts, ellipses or other punctuation."""
    text = unicodedata.normalize("NFKC", label).casefold().strip().replace("−", "-")
    if text.strip(".") == "":
        return (text,) if text else ()
    text = _TRAILING_SHORTCUT.sub("", text)
    text = _MNEMONIC.sub("", text) or text
    text = re.sub(r"['’`]", "", text).replace(" & ", " and ")
    # A label made of symbols alone, such as "+", is its own word.
    return tuple(_WORD.findall(text)) or tuple(text.split())


def key_of(label: str) -> str:
    """Spaces are left out: "Log in" is "Login", and a recogniser may drop or add one."""
    return "".join(words_of(label))


@lru_cache(_CACHED)
def lookalike_key(label: str) -> str:
    """The same for labels that a recogniser can mistake for each other."""
    key = key_of(label)
    bare = "".join(c for c in unicodedata.normalize("NFD", key) if not "̀" <= c <= "ͯ")
    if len(alike := _alike(bare)) <= 5:
        return alike
    # In a long word, one of two like letters is easily lost. But Floor 11 is not Floor 1.
    parts = re.split(r"(\d+)", bare)
    return "".join((_alike if part.isdigit() else _without_doubles)(part) for part in parts)


def _without_doubles(letters: str) -> str:
    return re.sub(r"([a-z])\1+", r"\1", _alike(letters))


def _alike(text: str) -> str:
    return text.translate(_LOOKALIKES).replace("rn", "m").replace("ss", "b")


def singular_key(label: str) -> str:
    key = key_of(label)
    return key[:-1] if len(key) > 4 and key.endswith("s") and not key.endswith("ss") else key


def without_asides(label: str) -> str:
    """ "Inbox (3)" is also called "Inbox"."""
    return _ASIDE.sub("", unicodedata.normalize("NFKC", label))


def has_ideographs(text: str) -> bool:
    return _IDEOGRAPH.search(text) is not None


def has_other_script(text: str) -> bool:
    """Cyrillic or Korean, which only Tesseract reads."""
    return _OTHER_SCRIPT.search(text) is not None


def is_address(text: str) -> bool:
    """Whether this is what a browser's address bar would hold."""
    return _URL.search(text.strip()) is not None
