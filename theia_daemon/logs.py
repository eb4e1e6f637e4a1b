"""One JSON object a line of log, with the id of the request behind it."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if current := request_id.get():
            line["request_id"] = current
        if record.exc_info and record.exc_info[0]:
            # An exception's message could quote typed text, so only its type and place are logged.
            line["exception"] = record.exc_info[0].__name__
            line["trace"] = [
                f"{frame.filename}:{frame.lineno} {frame.name}"
                for frame in traceback.extract_tb(record.exc_info[2])
            ]
        return json.dumps(line, default=str)


def fields(**values: Any) -> dict[str, Any]:
    """For a log call's `extra`."""
    return {"fields": {name: value for name, value in values.items() if value is not None}}


def configure_logging(level: str, file: Path | None) -> None:
    handler: logging.Handler = logging.StreamHandler()
    if file is not None:
        handler = RotatingFileHandler(file, maxBytes=5 << 20, backupCount=1, encoding="utf-8")
    handler.setFormatter(_JsonFormatter())
    logging.raiseExceptions = False  # Or a log on a full disk prints a traceback for every line.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("theia_daemon", "theia_grounding", "theia_native"):
        logging.getLogger(package).setLevel(level.upper())
