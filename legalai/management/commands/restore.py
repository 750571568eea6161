from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from legalai.backup.archive import BackupError
from legalai.backup.restoring import restore_backup
from legalai.management.base import HomeCommand
from legalai.management.commands.backup import contents


class Command(HomeCommand):
    help = "Fill this home from a backup, which may come from an older LegalAI or the other database engine."
    migrates_team_database = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--force", action="store_true", help="replace the data that this home has")

    def handle(self, *args: Any, file: Path, force: bool, **options: Any) -> None:
        try:
            manifest = restore_backup(file, replace=force)
        except BackupError as error:
            raise CommandError(error) from error
        self.stdout.write(f"{contents(manifest)} restored, as of {manifest.created_at}")
