"""Trains recipes through the app's own job, and scores each on a test file. Prints a Markdown table.

python -m benchmarks.recipes fusion "ceen ceen.extractor=false" --train FILE... --valid FILE --test FILE
"""

import argparse
import resource
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from benchmarks import home  # isort: split

from annotation.cases.models import Split
from annotation.folders import cached_folder
from annotation.predictions.services import predictor_for
from predictor.documents import read_documents
from predictor.model import Model
from predictor.schema import Example
from predictor.scoring import score
from predictor.training.corpus import fact_of
from worker.training.examples import as_example, predict_examples

HEADER = (
    "| | charge top-1 | charge macro-F1 | article top-1 | article macro-F1 | article S | term | CPU minutes |\n"
    "|---|---|---|---|---|---|---|---|"
)


def row(name: str, scores: Mapping[str, Any], minutes: float) -> str:
    charge, article = scores["charge"], scores["article"]
    shares = [charge["top1"], charge["macro_f1"], article["top1"], article["macro_f1"], article["s_score"]]
    cells = [f"{100 * share:.1f}" for share in (*shares, scores["term"]["accuracy"])]
    return f"| {' | '.join([name, *cells, f'{minutes:.1f}'])} |"


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    for split in Split.values:
        parser.add_argument(f"--{split}", type=Path, nargs="+", required=True, metavar="FILE")


def store_data(arguments: argparse.Namespace) -> list[Example]:
    """Gives the test cases, which are kept out of the home."""
    home.store(home.read_records(arguments.train), Split.TRAIN)
    home.store(home.read_records(arguments.valid), Split.VALID)
    return [as_example(record) for record in home.read_records(arguments.test)]


def as_filtered(examples: Sequence[Example], model: Model) -> Iterator[Example]:
    """The papers apply their data filters to the test cases too."""
    filters, counts = model.recipe.data, model.decoder.charge_cases.tolist()
    charges = {charge for charge, count in zip(model.labels.charges, counts, strict=True) if count}
    for example, document in zip(examples, read_documents(map(fact_of, examples), model.text_options), strict=True):
        single = len(example["charges"]) == len(example["articles"]) == 1
        common = charges.issuperset(example["charges"]) and model.labels.article_index.keys() >= {*example["articles"]}
        by_frequency = filters.min_label_cases or filters.top_articles
        long_enough = document.length >= filters.min_words
        if long_enough and (single or not filters.single_label) and (common or not by_frequency):
            yield example


def _training_minutes() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (used.ru_utime + used.ru_stime) / 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="+", metavar="'RECIPE [KEY=VALUE]...'")
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE", help="for every variant")
    parser.add_argument("--keep", type=Path, help="a folder for the bundles")
    add_data_arguments(parser)
    arguments = parser.parse_args()
    examples = store_data(arguments)
    print(HEADER)
    for variant in arguments.variants:
        recipe, *changes = variant.split()
        before = _training_minutes()
        version = home.train(recipe=recipe, changes=[*arguments.set, *changes])
        minutes, predictor = _training_minutes() - before, predictor_for(version)
        scored = list(as_filtered(examples, predictor.model))
        name = f"`{variant}`" + (f", on {len(scored):,} test cases" if len(scored) < len(examples) else "")
        print(row(name, score(predict_examples(predictor, scored)), minutes), flush=True)
        if arguments.keep:
            shutil.copytree(cached_folder(version.bundle), arguments.keep / f"v{version.pk}")
    print(f"\nThe largest run took {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20:.1f} GB.")


if __name__ == "__main__":
    main()
