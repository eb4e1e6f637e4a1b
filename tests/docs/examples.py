"""The code blocks of the README and docs/, and the comment above one that says how it is tested.

    <!-- file: plan.yaml -->      saved under that name for the blocks that follow
    <!-- prints: text -->         must succeed and print this
    <!-- fails: text -->          must fail and print this
    <!-- tested in: some/path --> skipped, because that test or script runs it
    <!-- not run: reason -->      skipped, because it needs what a test machine lacks

Without a comment, a shell or Python block must succeed.
"""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHELLS = ("sh", "bash", "shell")
RUNNABLE = (*SHELLS, "python")
SKIPPING = ("tested in", "not run")
MARKS = ("file", "prints", "fails", *SKIPPING)

# Never run from a page, even one that forgot its comment: they install, download or do not end.
_NEEDS_SKIPPING = re.compile(
    r"\b(sudo|apt|apt-get|pip|pipx|uv|git|ssh|docker|pytest|hermes) |\.ci/|scripts/|-m benchmarks"
    r"|\btheia (serve|service|mcp|model pull)\b"
)
_BLOCK = re.compile(
    r"(?:^ *<!-- *(?P<mark>[a-z ]+): *(?P<argument>[^\n]*?) *-->\n+)?"
    r"^(?P<indent> *)```(?P<language>\w*)[^\n]*\n(?P<code>.*?)^ *```",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Example:
    place: str
    language: str
    code: str
    mark: str | None
    argument: str | None

    @property
    def is_meant_to_run(self):
        return self.language in RUNNABLE and self.mark not in ("file", *SKIPPING)

    @property
    def is_run(self):
        needs_skipping = self.language in SHELLS and _NEEDS_SKIPPING.search(self.code)
        return self.is_meant_to_run and not needs_skipping


def examples_in(page):
    text = page.read_text(encoding="utf-8")
    for block in _BLOCK.finditer(text):
        line = text.count("\n", 0, block.start("language")) + 1
        code = re.sub(f"(?m)^{block['indent']}", "", block["code"])
        place = f"{page.relative_to(ROOT).as_posix()}:{line}"
        yield Example(place, block["language"], code, block["mark"], block["argument"])
