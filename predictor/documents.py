"""A fact as the networks read it: words by clause, and a few numbers that bear on the term."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import tee
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from predictor.schema import Catalog, Fact
from predictor.sentencing import sentencing_features
from predictor.settings import TextSettings
from predictor.text import PreparedText, TextOptions, prepare_many
from predictor.text.procedure import exhibit_lists, is_procedure

BLANK, DEFENDANT, NAME = "<blank>", "<defendant>", "<name>"
ANSWER_TOKENS = frozenset({"<charge>", "<article>", "<sentence>"})
_VERDICT = re.compile("构成|追究|定罪|论处|惩处|指控|判处")


@dataclass(frozen=True, slots=True)
class Document:
    """Has at least one clause, and every clause at least one word."""

    clauses: list[list[str]]
    spans: list[tuple[int, int]]
    procedural: list[bool]
    features: NDArray[np.float32]

    @property
    def words(self) -> list[str]:
        return [word for clause in self.clauses for word in clause]

    @property
    def length(self) -> int:
        return sum(map(len, self.clauses))

    def only(self, kept: Sequence[int]) -> "Document":
        clauses, spans = [self.clauses[index] for index in kept], [self.spans[index] for index in kept]
        return Document(clauses, spans, [self.procedural[index] for index in kept], self.features)

    def clauses_within(self, budget: int) -> list[int]:
        """Procedure goes first, then the middle: the opening tells the crime, and the end its circumstances."""
        indices = list(range(len(self.clauses)))
        excess = self.length - budget
        if excess <= 0:
            return indices
        facts = [index for index in indices if not self.procedural[index]]
        ending = len(facts) - min(5, len(facts) // 4)
        expendable = [i for i in indices if self.procedural[i]] + facts[:ending][::-1] + facts[ending:]
        dropped = set()
        for index in expendable[:-1]:
            if excess > 0:
                dropped.add(index)
                excess -= len(self.clauses[index])
        return [index for index in indices if index not in dropped]


def text_options(settings: TextSettings, catalog: Catalog) -> TextOptions:
    return TextOptions(**asdict(settings), charge_names=tuple(sorted(catalog["charges"])))


def read_documents(
    facts: Iterable[Fact], options: TextOptions, *, cache_dir: Path | None = None, workers: int = 1
) -> Iterator[Document]:
    ahead, behind = tee(facts)
    for prepared, fact in zip(prepare_many(ahead, options, cache_dir=cache_dir, workers=workers), behind, strict=True):
        yield _document(fact.text, prepared)


def _document(text: str, prepared: PreparedText) -> Document:
    visible = _without_answers(text, prepared)
    exhibits = exhibit_lists(visible)
    clauses, spans, procedural = [], [], []
    for start, end, first, stop in prepared.clauses:
        if words := [token for token in prepared.tokens[first:stop] if len(token) > 1 or token.isalnum()]:
            clauses.append(words)
            spans.append((start, end))
            listed = any(opening <= start and end <= closing for opening, closing in exhibits)
            procedural.append(listed or _argues_law(words) or is_procedure(_closed_up(visible[start:end])))
    features = sentencing_features(_closed_up(visible))
    if not clauses:
        return Document([[BLANK]], [(0, len(text))], [True], features)
    return Document(clauses, spans, procedural, features)


def _argues_law(words: list[str]) -> bool:
    """A charge may be named in passing, as what a fugitive is wanted for; a citation or a sentence is never a fact."""
    return (
        "<article>" in words or "<sentence>" in words or ("<charge>" in words and bool(_VERDICT.search("".join(words))))
    )


def _without_answers(text: str, prepared: PreparedText) -> str:
    """The text with each masked answer struck out, so that no rule can read what the networks cannot."""
    characters = list(text)
    for token, (start, end) in zip(prepared.tokens, prepared.offsets, strict=True):
        if token in ANSWER_TOKENS:
            characters[start:end] = "□" + "\0" * (end - start - 1)
    return "".join(characters)


def _closed_up(visible: str) -> str:
    return visible.replace("\0", "")
