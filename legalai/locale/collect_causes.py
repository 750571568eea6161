"""Lists in causes.json the English sentences that `annotation.causes` translates. `make messages` runs this."""

import ast
import json
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

ROOT = Path(__file__).parents[2]
CATALOG = Path(__file__).with_name("zh_Hans") / "causes.json"
SOURCES = (
    "annotation/formats/**/*.py",
    "predictor/bundle.py",
    "predictor/notices.py",
    "predictor/text/scope.py",
    "predictor/training/*.py",
    "worker/imports/job.py",
    "worker/jobs/*.py",
    "worker/training/*.py",
    "worker/versions/*.py",
)
_ALIASES = "columns.py"  # its strings are lists of column names
_NOT_SHOWN = re.compile(r"_$|\w*gettext\w*|logger\.|re\.|cursor\.|extend_schema|Open[Aa]pi|serializers\.")
_PROSE = re.compile(r"[^\\|<]*[A-Za-z”:] [a-z“][^\\|<]*$")  # two words, in what is no regular expression or markup


def sentences() -> list[str]:
    """Every string in `SOURCES` that reads as prose and is not marked for gettext, with {0} for each value in it."""
    paths = sorted(path for pattern in SOURCES for path in ROOT.glob(pattern) if path.name != _ALIASES)
    found = (text for path in paths for text in _strings(ast.parse(path.read_text(encoding="utf-8"))))
    return sorted({text for text in found if _PROSE.match(text)})


def _strings(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.JoinedStr):
        numbers = count()
        yield "".join(str(p.value) if isinstance(p, ast.Constant) else f"{{{next(numbers)}}}" for p in node.values)
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                yield from _strings(part.value)
    elif not _is_hidden(node):
        for child in ast.iter_child_nodes(node):
            yield from _strings(child)


def _is_hidden(node: ast.AST) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or (isinstance(node, ast.Call) and bool(_NOT_SHOWN.match(ast.unparse(node.func))))


if __name__ == "__main__":
    known = json.loads(CATALOG.read_text(encoding="utf-8"))
    merged = {sentence: known.get(sentence, "") for sentence in sentences()}
    CATALOG.write_text(json.dumps(merged, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
