"""Plays an analyst through the app's own services, with the court's labels as her answers.

python -m benchmarks.analyst queue|random --pool FILE --valid FILE --test FILE --curves FILE.json [--plot FILE.svg]
python -m benchmarks.analyst suspects --pool FILE
python -m benchmarks.analyst update --pool FILE... --test FILE [--model FOLDER]
"""

import argparse
import json
import random
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks import home  # isort: split

from annotation.accounts.models import User
from annotation.cases.importing import text_key
from annotation.cases.labels import court_labels, with_labels
from annotation.cases.models import Case, CaseState, Split
from annotation.formats.records import CaseRecord, Labels
from annotation.law.seed import seed_catalog
from annotation.predictions.models import ModelVersion
from annotation.predictions.services import predictor_for
from annotation.reviews.queue import next_case_id
from annotation.reviews.services import save_review
from benchmarks.curves import draw_curves
from predictor.bundle import STARTER_PATH
from predictor.schema import Example, Prediction
from predictor.scoring import score
from worker.training.examples import as_example, predict_examples
from worker.training.services import Mode, draft_training
from worker.versions.services import promote, stored_version

LABELLED_AT_FIRST = 500
ROUNDS = {"queue": (250, 500, 750, 1000), "random": (500, 1000, 2000)}
SWAPPED_SHARE = 0.05
SUSPECTS_READ = 200
CORRECTIONS = 200


class Analyst:
    """Stores the records without their labels, and gives those as her answers."""

    def __init__(self, records: Sequence[CaseRecord]) -> None:
        self.user = User.objects.create_user("analyst")
        self.answers = {(text_key(record.fact), record.defendant or ""): record.labels for record in records}
        self.reviews = 0
        home.store((replace(record, labels=Labels()) for record in records), Split.TRAIN)
        self.pool = CaseState.objects.filter(case__court_labels=None)

    def answer(self, case: Case) -> Labels:
        return self.answers[case.text_key, case.defendant]

    def review(self, case_id: int | None) -> None:
        case = Case.objects.get(pk=case_id or 0)
        save_review(case=case, author=self.user, labels=self.answer(case), base_revision=0)
        self.reviews += 1


def _charged(paths: Sequence[Path]) -> list[CaseRecord]:
    records = [record for record in home.read_records(paths) if record.labels.charges]
    return random.Random(0).sample(records, len(records))


def _predicted(version: ModelVersion, examples: Sequence[Example]) -> list[tuple[Example, Prediction]]:
    return list(predict_examples(predictor_for(version), examples))


def learn(arguments: argparse.Namespace) -> None:
    """Retrains in full after each round of reviews. The two orders share a file of curves."""
    records, order = _charged(arguments.pool), arguments.benchmark
    home.store(records[:LABELLED_AT_FIRST], Split.TRAIN)
    home.store(_charged(arguments.valid)[:LABELLED_AT_FIRST], Split.VALID)
    analyst, examples = Analyst(records[LABELLED_AT_FIRST:]), list(map(as_example, _charged(arguments.test)))
    shuffled = iter(analyst.pool.order_by("pk").values_list("pk", flat=True))
    curve = {}
    for reviews in (0, *ROUNDS[order]):
        if order == "queue":
            home.finish_waiting_jobs()
        while analyst.reviews < reviews:
            analyst.review(
                next_case_id(user=analyst.user, selection=analyst.pool) if order == "queue" else next(shuffled)
            )
        version = home.train(changes=arguments.set)
        if order == "queue":
            promote(version=version, user=None, accept_risk=True)
        charge = score(_predicted(version, examples))["charge"]
        curve[reviews] = round(100 * charge["macro_f1"], 1)
        print(f"{order}, {reviews:,} reviews: macro-F1 {curve[reviews]}, top-1 {100 * charge['top1']:.1f}", flush=True)
    curves = (json.loads(arguments.curves.read_text()) if arguments.curves.exists() else {}) | {order: curve}
    arguments.curves.write_text(json.dumps(curves))
    if arguments.plot:
        arguments.plot.write_text(draw_curves(curves, "reviews", "charge macro-F1"))


def suspects(arguments: argparse.Namespace) -> None:
    """A plausible wrong charge is one that shares the most element classes; its article is swapped with it."""
    records, catalog, shuffler = _charged(arguments.pool), seed_catalog()["charges"], random.Random(0)
    counts = Counter(charge for record in records for charge in record.labels.charges)
    swapped = set()
    for index in shuffler.sample(range(len(records)), round(SWAPPED_SHARE * len(records))):
        labels = records[index].labels
        elements = catalog[labels.charges[0]]["elements"].items()
        shared = {c: len(elements & catalog[c]["elements"].items()) for c in counts if c not in labels.charges}
        nearest = [charge for charge in shared if shared[charge] == max(shared.values())]
        [wrong] = shuffler.choices(nearest, [counts[charge] for charge in nearest])
        wrong_labels = replace(labels, charges=(wrong,), articles=tuple(catalog[wrong]["articles"][:1]))
        records[index] = replace(records[index], labels=wrong_labels)
        swapped.add(text_key(records[index].fact))
    home.store(records, Split.TRAIN)
    home.finish(draft_training(mode=Mode.CHECK, author=None))
    queue = with_labels(Case.objects.filter(state__suspect=True)).order_by("-state__doubt", "pk")
    real = [case.text_key in swapped for case in queue if court_labels(case)]
    print(
        f"Swapped {len(swapped):,} of {len(records):,} labels. Of {len(real):,} suspects, {sum(real):,} were swapped."
    )
    print(f"Of the first {SUSPECTS_READ}: {sum(real[:SUSPECTS_READ])}.")


def update(arguments: argparse.Namespace) -> None:
    """She corrects the wrong first choices, then the wrong sets of charges. The home holds no other label."""
    analyst, live = Analyst(_charged(arguments.pool)), stored_version(arguments.model)
    live.save()
    promote(version=live, user=None)
    home.finish_waiting_jobs()
    wrong = {}
    for case in Case.objects.select_related("state__prediction").order_by("pk"):
        gold, prediction = analyst.answer(case).charges, case.state.prediction
        if prediction and set(prediction.chosen("charges")) != set(gold):
            wrong[case] = prediction.charge in gold
    corrected = sorted(wrong, key=wrong.__getitem__)[:CORRECTIONS]
    for case in corrected:
        analyst.review(case.pk)
    start = time.monotonic()
    version = home.train(mode=Mode.QUICK)
    print(f"{len(corrected)} corrections; the update took {time.monotonic() - start:.0f} s.")

    taught = [as_example(CaseRecord(case.fact, case.defendant or None, analyst.answer(case))) for case in corrected]
    missed = {charge for case in corrected if not wrong[case] for charge in analyst.answer(case).charges}
    for name, model in (("before", live), ("after", version)):
        own, unseen = (
            score(_predicted(model, taught)),
            _predicted(model, list(map(as_example, _charged(arguments.test)))),
        )
        of_missed = [p["charges"][0]["label"] in e["charges"] for e, p in unseen if missed.issuperset(e["charges"])]
        overall = score(unseen)
        print(
            f"{name}: corrections top-1 {own['charge']['top1']:.1%}, exact {own['charge']['accuracy']:.1%}, "
            f"term {own['term']['accuracy']:.1%}; "
            f"{len(of_missed):,} test cases of those charges {fmean(of_missed):.1%}; "
            f"all test cases {overall['charge']['top1']:.1%}, macro-F1 {overall['charge']['macro_f1']:.1%}, "
            f"term {overall['term']['accuracy']:.1%}"
        )


def main() -> None:
    benchmarks = {"queue": learn, "random": learn, "suspects": suspects, "update": update}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", choices=benchmarks)
    for files in ("pool", "valid", "test"):
        parser.add_argument(f"--{files}", type=Path, nargs="+", default=[], required=files == "pool", metavar="FILE")
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE", help="for each full run")
    parser.add_argument("--model", type=Path, default=STARTER_PATH)
    parser.add_argument("--curves", type=Path, default=Path("curves.json"))
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    benchmarks[arguments.benchmark](arguments)


if __name__ == "__main__":
    main()
