"""Keeping text from running as a formula in a spreadsheet, in a way that can be undone."""

import re

# XlsxWriter takes text that starts with <r> for its own markup.
_RISKY = r"(?:[\t\r\n]|\s*[=+\-@＝＋－＠]|<r>)"
_NEEDS_GUARD = re.compile(rf"'*{_RISKY}")
_NEEDS_GUARD_IN_XLSX = re.compile(rf"'+{_RISKY}|<r>")
_GUARDED = re.compile(rf"'+{_RISKY}")


def guard(text: str) -> str:
    return f"'{text}" if _NEEDS_GUARD.match(text) else text


def guard_in_xlsx(text: str) -> str:
    """A text cell in xlsx is never a formula, so only what `unguard` or the writer would alter needs the mark."""
    return f"'{text}" if _NEEDS_GUARD_IN_XLSX.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if _GUARDED.match(text) else text
