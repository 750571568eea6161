from argparse import ArgumentParser
from typing import Any

from annotation.predictions.models import ModelVersion
from legalai.management.base import HomeCommand
from legalai.management.jobs import run_here
from legalai.management.scores import score_lines
from predictor.recipes import DEFAULT_RECIPE, RECIPES
from worker.training.services import Mode, draft_training


class Command(HomeCommand):
    help = "Train a new model version on the stored cases and reviews."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--recipe", choices=list(RECIPES), default=DEFAULT_RECIPE)
        parser.add_argument("--epochs", type=int, metavar="N")
        parser.add_argument("--quick", action="store_true", help="update the live version instead of starting anew")
        parser.add_argument(
            "--set",
            action="extend",
            nargs="+",
            default=[],
            dest="changes",
            metavar="KEY=VALUE",
            help="change a setting",
        )
        parser.add_argument("--promote", action="store_true", help="make it live, even if it is worse")

    def handle(self, *args: Any, quick: bool, **options: Any) -> None:
        chosen = {name: options[name] for name in ("recipe", "epochs", "changes", "promote")}
        job = run_here(draft_training(mode=Mode.QUICK if quick else Mode.FULL, **chosen, author=None))
        version = ModelVersion.objects.get(pk=job.result["version"])
        self.stdout.write(f"{version} {version.status}")
        if version.scores.get("cases"):
            self.stdout.write("\n".join(["On the validation split:", *score_lines(version.scores)]))
        if comparison := version.comparison:
            verdict = comparison["verdict"].replace("_", " ")
            self.stdout.write(f"Against v{comparison['live']}, on {comparison['cases']} held-out cases: {verdict}")
