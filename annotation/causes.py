"""Puts a cause that was written in English into the reader's language.

The file readers and the predictor know no Django, and a job stores its log before anybody reads it. So their sentences
are translated as they are shown, by the patterns that `legalai/locale/collect_causes.py` finds in their source.
"""

import json
import re
from functools import cache
from pathlib import Path

from django.conf import settings
from django.utils.translation import get_language, to_locale

_LONGEST = 600  # a note may be a user's own essay, which is not worth matching
_PLACEHOLDER = re.compile(r"\{\d\}")
_LOG_TIME = re.compile(r"(\d\d:\d\d:\d\d )?(.*)")


def translated(cause: object) -> str:
    """Line by line. What is not one of our sentences, such as a library's error, stays as it is."""
    return _LOG_TIME.sub(lambda line: (line[1] or "") + _sentence(line[2]), str(cause))


def _sentence(text: str) -> str:
    if len(text) <= _LONGEST:
        for pattern, translation in _patterns(get_language()):
            if match := pattern.fullmatch(text):
                # A part may be a sentence of ours too, unless it quotes the user's own words.
                parts = [
                    part if text[: match.start(number)].endswith("“") else _sentence(part)
                    for number, part in enumerate(match.groups(), 1)
                ]
                return translation.format(*parts)
    return text


@cache
def _patterns(language: str) -> list[tuple[re.Pattern[str], str]]:
    """The wordiest first, since a short pattern may also fit a longer sentence."""
    path = Path(settings.LOCALE_PATHS[0]) / to_locale(language) / "causes.json"
    sentences: dict[str, str] = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return [
        (re.compile("(.*?)".join(map(re.escape, _PLACEHOLDER.split(english)))), sentences[english])
        for english in sorted(sentences, key=len, reverse=True)
        if sentences[english]
    ]
