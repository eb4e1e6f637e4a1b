"""Reads a folder's cases.jsonl."""

import os
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from theia_daemon.models.base import Name, Phrase
from theia_daemon.textfiles import FileError, read_text

CASES_FILE = "cases.jsonl"
ABSENT = "absent"


class Case(BaseModel):
    """Other fields are ignored, so that a set may carry notes of its own."""

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)

    image: Annotated[str, Field(min_length=1)]
    description: Phrase
    box: tuple[float, float, float, float] | None = None
    kind: Name

    @model_validator(mode="after")
    def _usable_box(self) -> Self:
        if self.box is None:
            if "box" not in self.model_fields_set and self.kind != ABSENT:
                raise ValueError("box is missing; it is null for a target that is not there")
        elif self.kind == ABSENT:
            raise ValueError("an absent target has a null box")
        elif self.box[0] >= self.box[2] or self.box[1] >= self.box[3]:
            raise ValueError("box is [x1, y1, x2, y2], with x1 < x2 and y1 < y2")
        return self

    def is_hit(self, x: int, y: int) -> bool:
        if self.box is None:
            return False
        x1, y1, x2, y2 = self.box
        return x1 <= x < x2 and y1 <= y < y2

    def lies_outside(self, width: int, height: int) -> bool:
        if self.box is None:
            return False
        x1, y1, x2, y2 = self.box
        return x2 <= 0 or y2 <= 0 or x1 >= width or y1 >= height


def read_cases(folder: Path) -> list[Case]:
    """Checks the whole file, so that a long run cannot end on a typing mistake."""
    path = folder / CASES_FILE
    cases = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            case = Case.model_validate_json(line)
        except ValidationError as error:
            raise FileError(f"{path}, line {number}: {first_complaint(error)}") from error
        if not os.path.isfile(folder / case.image):
            raise FileError(f"{path}, line {number}: there is no image {case.image!r}")
        cases.append(case)
    if not cases:
        raise FileError(f"{path}: there are no cases in it")
    return cases


def first_complaint(error: ValidationError) -> str:
    first = error.errors()[0]
    field = ".".join(map(str, first["loc"]))
    message = first["msg"].removeprefix("Value error, ")
    return f"{field}: {message}" if field else message
