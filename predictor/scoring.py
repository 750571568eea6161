"""Scores of predictions against labels. Everything is a fraction from 0 to 1."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from predictor.labels import ELEMENTS, term_class
from predictor.schema import Evidence, Example, Prediction, ScoredLabel

CALIBRATION_BINS = 10
MAX_CONFUSIONS = 50
_CLAUSE = re.compile(r"[^，,。；;：:！!？?\r\n]+")


def score(pairs: Iterable[tuple[Example, Prediction]]) -> dict[str, Any]:
    """A section is None where nothing is labelled."""
    cases = 0
    charges, articles, terms = _LabelTally(), _LabelTally(), _TermTally()
    evidence = {element: _EvidenceTally() for element in ELEMENTS}
    for example, prediction in pairs:
        cases += 1
        charges.add(set(example["charges"]), prediction["charges"])
        articles.add(set(example["articles"]), prediction["articles"])
        if example["months"] is not None:
            terms.add(example["months"], prediction["term"]["class"], prediction["term"]["months"])
        for element, marks in example["evidence"].items():
            if marks:
                evidence[element].add(example["text"], marks, prediction["elements"][element]["evidence"])
    return {
        "cases": cases,
        "charge": charges.summary(),
        "article": articles.summary(),
        "term": terms.summary(),
        "evidence": {element: tally.summary() for element, tally in evidence.items() if tally.cases} or None,
        "per_charge": charges.counts.per_label() or None,
        "confusions": charges.commonest_confusions() if charges.outcomes else None,
        "calibration": charges.calibration() or None,
    }


def cail_term_score(gold: int, predicted: int) -> float:
    if gold < 0 or predicted < 0:
        return float(gold == predicted)
    distance = abs(math.log(gold + 1) - math.log(predicted + 1))
    return next(
        (points for limit, points in ((0.2, 1), (0.4, 0.8), (0.6, 0.6), (0.8, 0.4), (1, 0.2)) if distance <= limit), 0
    )


def shows(start: int, end: int, marks: Iterable[Sequence[int]]) -> bool:
    """Whether a clause counts as marked: a mark covers half of it, or it holds half of a mark."""
    for mark_start, mark_end in marks:
        shared = min(end, mark_end) - max(start, mark_start)
        if shared > 0 and 2 * shared >= min(end - start, mark_end - mark_start):
            return True
    return False


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


class _Counts:
    def __init__(self) -> None:
        self.gold: Counter[str] = Counter()
        self.chosen: Counter[str] = Counter()
        self.right: Counter[str] = Counter()

    def add(self, gold: set[str], chosen: set[str]) -> None:
        self.gold.update(gold)
        self.chosen.update(chosen)
        self.right.update(gold & chosen)

    def per_label(self) -> dict[str, dict[str, float]]:
        """Labels that are gold or chosen at least once."""
        return {
            label: {
                "cases": self.gold[label],
                "precision": _ratio(self.right[label], self.chosen[label]),
                "recall": _ratio(self.right[label], self.gold[label]),
                "f1": _ratio(2 * self.right[label], self.gold[label] + self.chosen[label]),
            }
            for label in sorted(self.gold | self.chosen, key=lambda label: (-self.gold[label], label))
        }

    def macro(self, measure: str) -> float:
        return fmean(row[measure] for row in self.per_label().values())

    def micro_f1(self) -> float:
        return _ratio(2 * self.right.total(), self.gold.total() + self.chosen.total())


class _LabelTally:
    def __init__(self) -> None:
        self.counts = _Counts()
        self.outcomes: list[tuple[float, bool]] = []  # the likeliest label's probability, and whether it is gold
        self.confusions: Counter[tuple[str, str]] = Counter()
        self.top3 = self.exact = 0

    def add(self, gold: set[str], ranked: Sequence[ScoredLabel]) -> None:
        if not gold:
            return
        chosen = {entry["label"] for entry in ranked if entry["chosen"]}
        best = ranked[0]
        self.counts.add(gold, chosen)
        self.outcomes.append((best["probability"], best["label"] in gold))
        self.top3 += any(entry["label"] in gold for entry in ranked[:3])
        self.exact += chosen == gold
        if best["label"] not in gold:
            self.confusions.update((label, best["label"]) for label in sorted(gold))

    def summary(self) -> dict[str, float] | None:
        if not (cases := len(self.outcomes)):
            return None
        macro_f1, micro_f1 = self.counts.macro("f1"), self.counts.micro_f1()
        gaps = (row["cases"] * abs(row["confidence"] - row["accuracy"]) for row in self.calibration())
        return {
            "cases": cases,
            "top1": fmean(right for _, right in self.outcomes),
            "top3": self.top3 / cases,
            "accuracy": self.exact / cases,
            "macro_precision": self.counts.macro("precision"),
            "macro_recall": self.counts.macro("recall"),
            "macro_f1": macro_f1,
            "micro_f1": micro_f1,
            "s_score": (macro_f1 + micro_f1) / 2,
            "calibration_error": sum(gaps) / cases,
            "coverage_at_98": self._coverage(0.98),
        }

    def calibration(self) -> list[dict[str, float]]:
        bins: dict[int, list[tuple[float, bool]]] = {}
        for outcome in self.outcomes:
            bins.setdefault(min(int(outcome[0] * CALIBRATION_BINS), CALIBRATION_BINS - 1), []).append(outcome)
        return [
            {"confidence": fmean(p for p, _ in held), "accuracy": fmean(right for _, right in held), "cases": len(held)}
            for _, held in sorted(bins.items())
        ]

    def commonest_confusions(self) -> list[dict[str, Any]]:
        commonest = self.confusions.most_common(MAX_CONFUSIONS)
        return [{"gold": gold, "predicted": predicted, "cases": cases} for (gold, predicted), cases in commonest]

    def _coverage(self, accuracy: float) -> float:
        """The largest share of cases, most confident first, that is this accurate. Ties go in or out together."""
        ordered = sorted(self.outcomes, reverse=True)
        right = covered = 0
        for taken, (confidence, is_right) in enumerate(ordered, 1):
            right += is_right
            if right >= accuracy * taken and (taken == len(ordered) or ordered[taken][0] < confidence):
                covered = taken
        return covered / len(ordered)


class _TermTally:
    def __init__(self) -> None:
        self.counts = _Counts()
        self.points = 0.0

    def add(self, gold_months: int, predicted_class: int, predicted_months: int) -> None:
        self.counts.add({str(term_class(gold_months))}, {str(predicted_class)})
        self.points += cail_term_score(gold_months, predicted_months)

    def summary(self) -> dict[str, float] | None:
        if not (cases := self.counts.gold.total()):
            return None
        return {
            "cases": cases,
            "accuracy": self.counts.right.total() / cases,
            "macro_f1": self.counts.macro("f1"),
            "cail_score": self.points / cases,
        }


class _EvidenceTally:
    """Over cases where people marked the element. Showing nothing there is a miss."""

    def __init__(self) -> None:
        self.cases = self.top_clause = 0
        self.marked = self.shown = self.both = 0
        self.coverage = 0.0

    def add(self, text: str, marks: list[list[int]], evidence: Sequence[Evidence]) -> None:
        spans = [(span["start"], span["end"]) for span in evidence]
        self.cases += 1
        self.top_clause += bool(spans) and shows(*spans[0], marks)
        self.coverage += sum(end - start for start, end in spans) / len(text)
        for clause in _CLAUSE.finditer(text):
            marked, shown = shows(*clause.span(), marks), shows(*clause.span(), spans)
            self.marked += marked
            self.shown += shown
            self.both += marked and shown

    def summary(self) -> dict[str, float]:
        return {
            "cases": self.cases,
            "top_clause": self.top_clause / self.cases,
            "f1": _ratio(2 * self.both, self.marked + self.shown),
            "coverage": self.coverage / self.cases,
        }
