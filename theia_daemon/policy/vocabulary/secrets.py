"""Secrets that can be told by their shape."""

import re

from theia_daemon.policy.vocabulary.findings import Finding

_SHAPES = {
    "private key": r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY|PuTTY-User-Key-File-\d|AGE-SECRET-KEY-1",
    "JSON web token": r"eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.",
    "AWS access key": r"A[KS]IA[A-Z0-9]{16}\b",
    "GitHub token": r"gh[pousr]_[A-Za-z0-9]{20}|github_pat_\w{20}",
    "GitLab token": r"gl(?:pat|dt|rt|ptt)-[\w-]{20}",
    "Slack token": r"x(?:ox[abeprs]|app)-\d[\w-]{9}",
    "Google key": r"AIza[\w-]{35}|ya29\.[\w-]{20}|GOCSPX-[\w-]{20}",
    "Stripe key": r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16}",
    "API key": r"sk-(?=[\w-]{0,60}[A-Z0-9])[\w-]{20}|SG\.[\w-]{20,24}\.[\w-]{20}"
    r"|(?:hf_|npm_|gsk_|xai-|dop_v1_|shpat_|hvs\.)[A-Za-z0-9]{30}|pypi-AgE[\w-]{20}",
    "bearer token": r"Bearer (?=[\w.~+/-]{0,60}\d)[\w.~+/-]{20}",
    "password in a URL": r"[a-z]{2,12}(?:\+\w{1,12})?://[^\s:/@]{1,64}:[^\s/@]{3,128}@",
}
_SECRET = re.compile(
    r"(?<![\w-])(?:" + "|".join(f"({shape})" for shape in _SHAPES.values()) + ")", re.ASCII
)
_TERMS = tuple(_SHAPES)
# Issuers' prefixes and groupings keep timestamps and rows of figures out.
_CARD = re.compile(
    r"(?<![\w.-])(?:(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d\d([ -]?)\d{4}\1\d{4}\1\d{4}(?:\d{3})?"
    r"|3[04678]\d\d([ -]?)\d{6}\2\d{4,5})(?!\w)",
    re.ASCII,
)


def secret_in(text: str) -> Finding | None:
    if (match := _SECRET.search(text)) and match.lastindex:
        return Finding("secret", _TERMS[match.lastindex - 1])
    if any(_passes_luhn(card[0]) for card in _CARD.finditer(text)):
        return Finding("secret", "card number")
    return None


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    doubled = (sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return (sum(digits[::2]) + sum(doubled)) % 10 == 0
