"""What the training lines say: interface wording, and random strings that no language predicts."""

import random
import re
import string
from pathlib import Path

import polib

from tools.debian import unpacked

LETTERS = (
    string.ascii_letters
    + "àáâãäåæçèéêëìíîïñòóôõöøùúûüýßœąćčďęěğıłńňőřśşšťůűźżž"
    + "ÀÁÂÃÄÅÇÈÉÊÍÎÑÓÔÖØÚÜČŁŚŠŻŽ"
)
ALPHABET = " " + LETTERS + string.digits + string.punctuation + "€£°×•¿"
_CATALOGUES = ("libgtk-3-common", "gimp-data")
# A language is listed as often as it should be drawn.
_LATIN = ("en",) * 22 + ("de", "fr", "es") * 2 + ("pt_BR", "it", "nl", "pl", "cs", "sv", "tr", "hu")
_LONGEST = 16
_PLAIN = str.maketrans({"…": "...", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "\xa0": " "})


def as_read(text: str) -> str:
    """Typographic marks are read as their plain forms."""
    return text.translate(_PLAIN)


class Phrases:
    def __init__(self, work: Path, rng: random.Random) -> None:
        self._rng = rng
        self._folders = [unpacked(name, work / name) / "usr/share/locale" for name in _CATALOGUES]
        self._known: dict[str, list[str]] = {}

    def latin(self) -> str:
        rng, kind = self._rng, self._rng.random()
        if kind < 0.1:
            return "".join(rng.choices(string.ascii_letters + string.digits, k=rng.randint(2, 8)))
        if kind < 0.14:
            return "".join(rng.choices(ALPHABET[1:], k=rng.randint(2, 6)))
        if kind < 0.22:
            return self._number()
        text = self.of(rng.choice(_LATIN))
        if kind < 0.27 and set(as_read(text.upper())) <= set(ALPHABET):
            return text.upper()
        if kind < 0.32:
            return re.sub(" ", lambda _: rng.choice("/._-@=&"), text.lower())
        if kind < 0.38:
            return f"{text[:10].strip()} {self._number()}"
        return text + rng.choice(("", "", "", "", "", "", ":", "…", "..."))

    def of(self, language: str) -> str:
        """A few words in a row from one message."""
        if language not in self._known:
            self._known[language] = self._messages(language)
        words = self._rng.choice(self._known[language]).split()
        start = self._rng.randrange(len(words)) if self._rng.random() < 0.5 else 0
        text = words[start]
        for word in words[start + 1 : start + self._rng.randint(1, 4)]:
            if len(text) + len(word) >= _LONGEST:
                break
            text += f" {word}"
        return text[: _LONGEST + 4]

    def _number(self) -> str:
        rng = self._rng
        parts = (str(rng.randrange(10 ** rng.randint(1, 4))) for _ in range(rng.randint(1, 2)))
        form = rng.choice(("{}", "{}", "{}", "({})", "{}%", "{} px", "${}", "{} €", "#{}", "F{}"))
        return form.format(rng.choice(".,:/-×").join(parts))

    def _messages(self, language: str) -> list[str]:
        english = language == "en"
        pattern = f"{'de' if english else language}/LC_MESSAGES/*.mo"
        files = sorted(path for folder in self._folders for path in folder.glob(pattern))
        entries = (entry for path in files for entry in polib.mofile(str(path)))
        texts = {re.sub(r"_|<.*?>|%\w+", "", e.msgid if english else e.msgstr) for e in entries}
        if language in _LATIN:
            texts = {text for text in texts if set(as_read(text)) <= set(ALPHABET)}
        else:
            texts = {" ".join(re.findall(r"[^\W\x00-\u0370]+", text)) for text in texts}
        return sorted(text for text in texts if text.strip())
