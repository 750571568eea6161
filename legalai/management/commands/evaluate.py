import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from annotation.cases.models import Split
from legalai.management.base import HomeCommand, chosen_predictor
from legalai.management.files import FileExamples
from legalai.management.scores import score_lines
from predictor.scoring import score
from worker.training.examples import is_labelled, predict_examples, stored_examples


class Command(HomeCommand):
    help = "Score a model on labelled files, or on the stored test split."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="*", type=Path, metavar="PATH")
        parser.add_argument("--model", metavar="M", help="a version's number or a folder; by default the live one")
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: Any, paths: list[Path], model: str | None, as_json: bool, **options: Any) -> None:
        files = FileExamples(paths, self.say)
        examples = filter(is_labelled, files) if paths else stored_examples(Split.TEST)
        scores = score(predict_examples(chosen_predictor(model), examples))
        if not scores["cases"]:
            raise CommandError(f"There is no labelled case in {'these files' if paths else 'the stored test split'}.")
        self.stdout.write(json.dumps(scores, ensure_ascii=False) if as_json else "\n".join(score_lines(scores)))
        files.fail_if_refused()
