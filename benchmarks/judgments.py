"""How often the judgment reader agrees with labelled judgments, and whether a fact gives the outcome away.

python -m benchmarks.judgments FILE.jsonl.xz [--show]

Each line of the file has `text`, and `defendants` with `name`, `accusation` and `term_of_imprisonment`.
"""

import argparse
import json
import lzma
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from annotation.formats.charges import find_charge
from annotation.formats.labels import parse_term
from annotation.formats.reading import read_text
from annotation.formats.records import CaseRecord

# Written apart from the reader's own patterns, so that the check does not share their blind spots.
_OUTCOME = re.compile("本院认为|判决如下|裁定如下|如不服本判决|应当?以.{2,30}罪追究|其行为已构成")
_VERDICT_OPENING = 20


def gives_outcome_away(fact: str, judgment: str) -> bool:
    fact, judgment = "".join(fact.split()), "".join(judgment.split())
    _, found, verdict = judgment.rpartition("判决如下")
    return bool(_OUTCOME.search(fact)) or (bool(found) and verdict[1 : 1 + _VERDICT_OPENING] in fact)


def compare(judgment: dict[str, Any], counts: Counter[str]) -> Iterator[str]:
    """Adds to the counts, and describes each disagreement."""
    cases = {case.defendant: case for case in read_text(judgment["text"]) if isinstance(case, CaseRecord)}
    counts["judgments"] += 1
    if any(gives_outcome_away(case.fact, judgment["text"]) for case in cases.values()):
        counts["facts with reasoning or verdict"] += 1
        yield "the fact holds reasoning or verdict"
    for name in cases.keys() - {defendant["name"] for defendant in judgment["defendants"]}:
        counts["defendants read but not labelled"] += 1
        yield f"{name}: read, but not among the labels"
    for defendant in judgment["defendants"]:
        case = cases.get(defendant["name"], CaseRecord("", note="not found"))
        charges = {find_charge(charge) or charge for charge in defendant["accusation"]}
        months = parse_term(defendant["term_of_imprisonment"])
        same_charges, same_term = set(case.labels.charges) == charges, case.labels.months == months
        counts["defendants"] += 1
        counts["charges agree"] += same_charges
        counts["terms agree"] += same_term
        counts["both agree"] += same_charges and same_term
        counts["with an article"] += bool(case.labels.articles)
        if not (same_charges and same_term):
            read = f"{list(case.labels.charges)} {case.labels.months} {case.note}"
            yield f"{defendant['name']}: labelled {sorted(charges)} {months}, read {read}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--show", action="store_true", help="list the disagreements")
    arguments = parser.parse_args()
    counts: Counter[str] = Counter({"facts with reasoning or verdict": 0})
    with lzma.open(arguments.file, "rt", encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            for disagreement in compare(json.loads(line), counts):
                if arguments.show:
                    print(f"line {number}: {disagreement}")
    print(json.dumps(counts, indent=2))
    print(f"agreement: {counts['both agree'] / counts['defendants']:.1%}")


if __name__ == "__main__":
    main()
