"""A saved run's answers, and how a later run differs from them."""

import json
from collections.abc import Iterator
from math import dist
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from theia_daemon.bench.cases import first_complaint
from theia_daemon.bench.scoring import Report, Result
from theia_daemon.textfiles import FileError, read_text, save
from theia_grounding.types import Status

DEFAULT_TOLERANCE = 5.0


class Expected(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    image: str
    description: str
    status: Status
    point: tuple[int, int] | None
    right: bool

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls(
            image=result.case.image,
            description=result.case.description,
            status=result.status,
            point=result.point,
            right=result.right,
        )


class Baseline(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    version: Literal[1]
    backend: str
    """For the reader only: comparing one backend with another's baseline is allowed."""
    tolerance: Annotated[float, Field(ge=0)]
    """Image pixels that a point may move."""
    answers: list[Expected]

    @classmethod
    def of(cls, report: Report, tolerance: float) -> Self:
        answers = [Expected.of(result) for result in report.results]
        return cls(version=1, backend=report.backend, tolerance=tolerance, answers=answers)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(read_text(path))
        except ValidationError as error:
            raise FileError(f"{path}: not a baseline: {first_complaint(error)}") from error

    def write(self, path: Path) -> None:
        """One answer a line, so that a diff shows the cases that changed."""
        head = self.model_dump_json(exclude={"answers"}).removesuffix("}")
        answers = ",\n".join(answer.model_dump_json() for answer in self.answers)
        save(path, f'{head},"answers":[\n{answers}\n]}}\n'.encode())

    def drift(self, report: Report, tolerance: float) -> Iterator[str]:
        before = _by_case(self.answers)
        now = _by_case([Expected.of(result) for result in report.results])
        for key in before | now:
            if change := _change(before.get(key), now.get(key), tolerance):
                image, description = key
                yield f"{image}: {json.dumps(description, ensure_ascii=False)} {change}"


def _by_case(answers: list[Expected]) -> dict[tuple[str, str], Expected]:
    return {(answer.image, answer.description): answer for answer in answers}


def _change(before: Expected | None, now: Expected | None, tolerance: float) -> str | None:
    if before is None:
        return "is not in the baseline"
    if now is None:
        return "is no longer among the cases"
    if before.status != now.status:
        return f"was {before.status} and is {now.status}"
    if before.point and now.point and dist(before.point, now.point) > tolerance:
        return f"moved from {before.point} to {now.point}"
    if before.right and not now.right:
        return "now misses its box"
    return None
