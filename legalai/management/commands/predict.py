import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from annotation.formats.writing import json_bytes
from annotation.predictions.facts import facts_in
from annotation.templatetags.pages import chance
from legalai.management.base import HomeCommand, chosen_predictor
from legalai.management.files import FileExamples
from predictor.labels import DEATH_MONTHS, LIFE_MONTHS
from predictor.schema import Prediction
from worker.training.examples import predict_examples


class Command(HomeCommand):
    help = "Predict the cases in files, or one text. Stores nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="*", type=Path, metavar="PATH")
        parser.add_argument("--text", metavar="T", help="a fact, or a whole judgment")
        parser.add_argument("--defendant", metavar="NAME", help="whom --text is about")
        parser.add_argument("--model", metavar="M", help="a version's number or a folder; by default the live one")
        parser.add_argument("--json", action="store_true", dest="as_json", help="one line per case, in order")

    def handle(self, *args: Any, paths: list[Path], text: str | None, as_json: bool, **options: Any) -> None:
        if bool(paths) == (text is not None):
            raise CommandError("Give either files or --text.")
        if paths and options["defendant"]:
            raise CommandError("--defendant goes with --text. A file names its own defendants.")
        files = FileExamples(paths, self.say)
        predictions: Iterable[Prediction]
        if text is None:
            predictions = (each for _, each in predict_examples(chosen_predictor(options["model"]), files))
        else:
            facts = facts_in(text, options["defendant"])
            predictions = chosen_predictor(options["model"]).predict(facts)
        for each in predictions:
            # As bytes, since the locale's encoding may have no Chinese.
            sys.stdout.buffer.write((json_bytes(each) if as_json else "\n".join(_describe(each)).encode()) + b"\n")
        files.fail_if_refused()


def _describe(prediction: Prediction) -> Iterator[str]:
    text, months = prediction["text"], prediction["term"]["months"]
    yield _one_line(text[:60]) + ("…" if len(text) > 60 else "")
    if prediction["defendant"]:
        yield f"  {'defendant':<15}{_one_line(prediction['defendant'])}"
    for name, ranked in (("charge", prediction["charges"]), ("article", prediction["articles"])):
        yield f"  {name:<15}" + ", ".join(f"{each['label']} {chance(each['probability'])}" for each in ranked[:3])
    yield f"  {'term':<15}" + {LIFE_MONTHS: "life", DEATH_MONTHS: "death"}.get(months, f"{months} months")
    for element, found in prediction["elements"].items():
        clauses = "".join(f" 「{_one_line(text[span['start'] : span['end']])}」" for span in found["evidence"][:2])
        yield f"  {element:<15}{found['label']}{clauses}"
    for warning in prediction["warnings"]:
        yield f"  {'note':<15}{warning['message']}"


def _one_line(text: str) -> str:
    """Also keeps a file's control codes away from the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
