from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from annotation.cases.models import Split
from annotation.formats.files import printable
from annotation.formats.records import Refusal
from legalai.management.base import HomeCommand
from legalai.management.jobs import run_here
from worker.imports.services import draft_path_import


class Command(HomeCommand):
    help = "Import cases from files, folders or archives. Exits with 1 if any record was refused."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--split", choices=Split.values, help="for new texts; by default 80/10/10, by the text")

    def handle(self, *args: Any, paths: list[Path], split: str | None, **options: Any) -> None:
        job = run_here(draft_path_import(paths=paths, split=split))
        for row in job.refused.order_by("pk").iterator():
            self.say(str(Refusal(row.file, row.line, row.cause)))
        counts = job.result
        duplicates = counts["duplicate"] + counts["labelled"] + counts["conflicting"]
        self.stdout.write(f"{counts['added']} added, {duplicates} duplicate, {counts['refused']} refused")
        if counts["labelled"]:
            self.say(f"Duplicates that gave labels to a case stored without any: {counts['labelled']}.")
        if counts["conflicting"]:
            self.say(f"Duplicates whose labels differ from the stored ones, which stay: {counts['conflicting']}.")
        for noted in counts.get("notes", []):
            self.say(f"Added with the note “{printable(noted['note'])}”: {noted['cases']}.")
        if counts["refused"]:
            raise CommandError(f"Records refused: {counts['refused']}. The others are stored.")
