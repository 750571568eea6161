"""Whether highlights agree with people's marks, and whether the prediction rests on them.

python -m benchmarks.highlights --marked FILE... --cases FILE [--model FOLDER]
"""

import argparse
import json
import lzma
import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

from benchmarks import home  # isort: split

from predictor.bundle import STARTER_PATH
from predictor.documents import read_documents
from predictor.inference import Predictor
from predictor.schema import Fact
from predictor.scoring import score
from predictor.text.clauses import split_clauses
from worker.training.examples import as_example, predict_examples


def agreement(predictor: Predictor, path: Path) -> None:
    """By the `source` that each line of the file names."""
    with lzma.open(path) as lines:
        sources = {number: json.loads(line).get("source", "") for number, line in enumerate(lines, 1)}
    records = home.read_records([path])
    pairs = list(predict_examples(predictor, map(as_example, records)))
    for source in [*sorted(set(sources.values())), None]:
        own = [pair for pair, record in zip(pairs, records, strict=True) if source in (None, sources[record.line or 0])]
        for element, found in score(own)["evidence"].items():
            print(
                f"{path.name} {source or 'all'} {element} ({found['cases']}): top clause {found['top_clause']:.1%}, "
                f"F1 {found['f1']:.1%}, covers {found['coverage']:.1%}"
            )


def deletion(predictor: Predictor, facts: Sequence[Fact]) -> None:
    """On the cases that have at least as much other text as highlighted text."""
    shuffler = random.Random(0)
    whole, without_highlights, without_others, charges = [], [], [], []
    for fact, prediction in zip(facts, predictor.predict(facts), strict=True):
        spans = [span for element in prediction["elements"].values() for span in element["evidence"]]
        highlighted = {place for span in spans for place in range(span["start"], span["end"])}
        clauses = split_clauses(fact.text)
        others = [
            p for clause in shuffler.sample(clauses, len(clauses)) for p in range(*clause) if p not in highlighted
        ]
        if 0 < len(highlighted) <= len(others):
            whole.append(fact)
            without_highlights.append(_without(fact, highlighted))
            without_others.append(_without(fact, others[: len(highlighted)]))
            charges.append(predictor.model.labels.charge_index[prediction["charges"][0]["label"]])

    def mean_probability(texts: Sequence[Fact]) -> float:
        model = predictor.model
        scores = model.run(list(read_documents(texts, model.text_options))).scores.charge
        return fmean(model.decoder.charge_calibration(scores).sigmoid()[range(len(texts)), charges].tolist())

    before = mean_probability(whole)
    drop, other_drop = before - mean_probability(without_highlights), before - mean_probability(without_others)
    print(
        f"On {len(whole):,} of {len(facts):,} cases, deleting the highlights lowers the charge's probability by "
        f"{drop:.3f}, and deleting as much other text by {other_drop:.3f}: {drop / other_drop:.1f} times."
    )


def _without(fact: Fact, places: Iterable[int]) -> Fact:
    gone = set(places)
    return fact._replace(text="".join(character for place, character in enumerate(fact.text) if place not in gone))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--marked", type=Path, nargs="+", default=[], metavar="FILE.jsonl.xz")
    parser.add_argument("--cases", type=Path, nargs="+", default=[], metavar="FILE")
    parser.add_argument("--model", type=Path, default=STARTER_PATH)
    arguments = parser.parse_args()
    predictor = Predictor.load(arguments.model)
    for path in arguments.marked:
        agreement(predictor, path)
    if arguments.cases:
        deletion(predictor, [Fact(record.fact, record.defendant) for record in home.read_records(arguments.cases)])


if __name__ == "__main__":
    main()
