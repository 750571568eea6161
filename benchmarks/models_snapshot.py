"""Builds a training snapshot from case files, with no database.

python -m benchmarks.models_snapshot SNAPSHOT --train FILE... --valid FILE...
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from annotation.formats.reading import read_path
from annotation.formats.records import CaseRecord
from annotation.law.seed import seed_catalog
from predictor.schema import Example


def read_examples(paths: Sequence[Path], split: str) -> Iterator[Example]:
    catalog = seed_catalog()
    records = (record for path in paths for record in read_path(path) if isinstance(record, CaseRecord))
    for number, record in enumerate(records):
        labels = record.labels
        charges = [charge for charge in labels.charges if charge in catalog["charges"]]
        own = [article for charge in charges for article in catalog["charges"][charge]["articles"]]
        # CAIL2018 writes 133 for 133-1; the charge tells which is meant.
        articles = [
            article if article in own else next((a for a in own if a.startswith(f"{article}-")), article)
            for article in labels.articles
        ]
        evidence: dict[str, list[list[int]]] = {}
        for element, start, end in labels.evidence:
            evidence.setdefault(element, []).append([start, end])
        yield Example(
            id=number,
            text=record.fact,
            defendant=record.defendant,
            split=split,
            source="court",
            articles=[article for article in dict.fromkeys(articles) if article in catalog["articles"]],
            charges=charges,
            months=labels.months,
            evidence=evidence,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snapshot", type=Path)
    parser.add_argument("--train", type=Path, nargs="+", required=True)
    parser.add_argument("--valid", type=Path, nargs="+", default=[])
    arguments = parser.parse_args()
    arguments.snapshot.mkdir(parents=True)
    (arguments.snapshot / "catalog.json").write_text(json.dumps(seed_catalog()), encoding="utf-8")
    with (arguments.snapshot / "cases.jsonl").open("w", encoding="utf-8") as file:
        for split in ("train", "valid"):
            for example in read_examples(getattr(arguments, split), split):
                print(json.dumps(example, ensure_ascii=False), file=file)


if __name__ == "__main__":
    main()
