"""The peak memory of one epoch of the default recipe, on a file's cases and on ten times as many.

python -m benchmarks.training_memory CASES
"""

import argparse
import random
import resource
from dataclasses import replace
from pathlib import Path

from benchmarks import home  # isort: split

from annotation.cases.models import Case, Split
from predictor.recipes import DEFAULT_RECIPE

_GROWTH = 10


def _peak_gigabytes(changes: list[str]) -> float:
    """The largest of any run so far, so the smaller run comes first."""
    home.train(recipe=DEFAULT_RECIPE, changes=["ceen.epochs=1", "dpcnn.epochs=1", *changes])
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
    print(f"{Case.objects.count():,} cases: {peak:.2f} GB.", flush=True)
    return peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    records = home.read_records([arguments.cases])
    home.store(records, Split.TRAIN)
    small = _peak_gigabytes(arguments.set)
    # A clause of another case makes each copy a text of its own.
    shuffler, clauses = random.Random(0), [clause for record in records for clause in record.fact.split("，")]
    for _ in range(_GROWTH - 1):
        home.store((replace(record, fact=record.fact + shuffler.choice(clauses)) for record in records), Split.TRAIN)
    print(f"That is {_peak_gigabytes(arguments.set) / small:.2f} times as much.")


if __name__ == "__main__":
    main()
