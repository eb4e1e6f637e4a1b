"""The console: one static page, with its style and script inside it."""

import base64
import hashlib
from functools import cache
from importlib.resources import files


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


@cache
def page() -> tuple[str, str]:
    """The HTML, and a Content-Security-Policy under which nothing else can run in it."""
    style, script = _read("page.css"), _read("page.js")
    html = _read("page.html").replace("<style></style>", f"<style>{style}</style>")
    html = html.replace("<script></script>", f"<script>{script}</script>")
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)};"
        " img-src blob: data:; connect-src 'self'; frame-ancestors 'none'; form-action 'none';"
        " base-uri 'none'"
    )
    return html, policy
