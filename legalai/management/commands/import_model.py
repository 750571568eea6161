from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from legalai.management.base import HomeCommand
from worker.versions import services


class Command(HomeCommand):
    help = "Add a model that `python -m predictor train` wrote elsewhere."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER")
        parser.add_argument("--promote", action="store_true", help="make it live")

    def handle(self, *args: Any, folder: Path, promote: bool, **options: Any) -> None:
        version = services.stored_version(folder)
        version.save()
        if promote:
            services.promote(version=version, user=None, accept_risk=True)
        self.stdout.write(f"{version} {version.status}")
