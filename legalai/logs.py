"""One JSON object to a line. An exception's message may quote a case, so only its type and frames are logged."""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any

from django.db import OperationalError

_EXTRAS = ("method", "route", "status", "milliseconds", "user", "job")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        arguments = record.args
        if isinstance(arguments, tuple):
            arguments = tuple(_described(each) if isinstance(each, BaseException) else each for each in arguments)
        entry: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": str(record.msg) % arguments if arguments else str(record.msg),
            **{name: getattr(record, name) for name in _EXTRAS if hasattr(record, name)},
        }
        if record.exc_info and (error := record.exc_info[1]):
            entry["exception"] = _described(error)
            entry["frames"] = [
                f"{each.filename}:{each.lineno} {each.name}" for each in traceback.extract_tb(error.__traceback__)
            ]
        return json.dumps(entry, default=str)


def _described(error: BaseException) -> str:
    """A failing disk or database is worth its cause, which says nothing of any case."""
    name = type(error).__name__
    if isinstance(error, OSError) and error.strerror:
        return f"{name}: {error.strerror}"
    if isinstance(error, OperationalError):
        first_line = str(error).partition("\n")[0]
        return f"{name}: {first_line}"
    return name
