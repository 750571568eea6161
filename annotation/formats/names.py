"""Lists of people's names in one cell."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from annotation.formats.labels import label_text

_SEPARATOR = re.compile(r"[、，,；;|\n]")
_NEEDS_QUOTES = re.compile(r"[、，,；;|\n\[\]'\"]")


def write_names(names: Sequence[str]) -> str:
    if any(_NEEDS_QUOTES.search(name) for name in names):
        return json.dumps(list(names), ensure_ascii=False)
    return "；".join(names)


def parse_names(value: object) -> tuple[str, ...]:
    if isinstance(value, str) and value.startswith('["'):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, str):
        value = [name.strip(" []'\"") for name in _SEPARATOR.split(label_text(value, "the list of names"))]
    items = value if isinstance(value, list) else [value]
    names = (label_text(item, "a name").strip() for item in items if item is not None)
    return tuple(dict.fromkeys(name for name in names if name))
