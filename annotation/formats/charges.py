"""From a charge as someone wrote it to its name in the catalog."""

import re
import unicodedata
from functools import cache, lru_cache

from annotation.formats.selective_charges import SELECTIVE_CHARGES
from annotation.law.seed import load_seed

_MAX_NAME_LENGTH = 80
_MAX_NAME_PARTS = 10
_CAIL_SPELLINGS = ("盗窃、抢夺枪支、弹药、爆炸物", "隐匿、故意销毁会计凭证、会计帐簿、财务会计报告")
_PUNCTUATION = re.compile(r"[\s、,\[\]()【】'\"“”‘’。]")
_CERTAIN_SEPARATOR = re.compile(r"[;|/+\n]|['\"]\s?,")
_POSSIBLE_SEPARATOR = re.compile(r"[、,\s]+|(?<=罪)[和及与]")
_ATTEMPT = re.compile(r"\((?:未遂|既遂|中止|预备)\)")


def _letters(name: str) -> str:
    return _PUNCTUATION.sub("", _ATTEMPT.sub("", unicodedata.normalize("NFKC", name)))


@cache
def _selections() -> list[tuple[re.Pattern[str], str]]:
    return [
        (re.compile(pattern.replace("[", "(?:").replace("、", "|").replace("]", "){1,5}")), name)
        for name, pattern in SELECTIVE_CHARGES
    ]


def _selected_from(letters: str) -> str | None:
    letters = letters.replace("帐", "账")
    return next((name for pattern, name in _selections() if pattern.fullmatch(letters)), None)


@cache
def _full_names() -> dict[str, str]:
    """A data set's short form, such as 容留卖淫, must not become a second charge beside the full name."""
    return {
        _letters(name): (charge.status == "dataset" and name not in _CAIL_SPELLINGS and _selected_from(_letters(name)))
        or name
        for name, charge in load_seed().charges.items()
    }


def _find_letters(letters: str) -> str | None:
    if name := _full_names().get(letters):
        return name
    if "偷越" in letters:  # 国（边）境 is the one choice that is written in parentheses
        return _full_names().get(re.sub("偷越[国边]境", "偷越国边境", letters))
    return _selected_from(letters)


@lru_cache(maxsize=8192)
def find_charge(written: str) -> str | None:
    """The catalog's name for one charge, written in full or selectively, with or without 罪."""
    return _find_letters(_letters(written).removesuffix("罪")) if len(written) <= _MAX_NAME_LENGTH else None


def split_charges(text: str) -> list[str]:
    """The charges in a list. 、 also stands inside names, so the reading with the fewest charges is taken."""
    if len(text) <= _MAX_NAME_LENGTH and (name := find_charge(text)):
        return [name]
    names = []
    for item in _CERTAIN_SEPARATOR.split(unicodedata.normalize("NFKC", text)):
        parts = [part for part in _POSSIBLE_SEPARATOR.split(item) if _letters(part)]
        readings: dict[int, list[str]] = {0: []}  # by the number of parts that they use up
        for end in range(1, len(parts) + 1):
            for start in range(max(0, end - _MAX_NAME_PARTS), end):
                if start in readings and (name := find_charge("、".join(parts[start:end]))):
                    reading = [*readings[start], name]
                    readings[end] = min(readings.get(end, reading), reading, key=len)
        if len(parts) not in readings:
            raise ValueError(f"unknown charge “{'、'.join(parts[max(readings) :])[:_MAX_NAME_LENGTH]}”")
        names += readings[len(parts)]
    return names
