import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from annotation.cases.models import Case
from annotation.reviews.models import Review
from legalai.backup.archive import Manifest
from legalai.backup.writing import write_backup
from legalai.management.base import HomeCommand
from legalai.management.output import replacing


class Command(HomeCommand):
    help = "Write the whole home, database and models, to one file. LegalAI may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file.resolve().parent == settings.HOME and (".sqlite3" in file.name or file.name == "secret_key"):
            raise CommandError(f"{file} is part of the home itself. Name another file.")
        with replacing(file) as stream:
            manifest = write_backup(stream)
            if file.is_file() or not file.exists():  # a pipe cannot be synced
                stream.flush()
                os.fsync(stream.fileno())
        self.say(f"{contents(manifest)} written to {file}")


def contents(manifest: Manifest) -> str:
    cases, reviews = (manifest.tables[model._meta.db_table].rows for model in (Case, Review))
    return f"{cases:,} cases, {reviews:,} reviews and {len(manifest.files):,} files"
