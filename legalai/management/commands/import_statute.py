from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from annotation.formats.documents import read_document_text
from annotation.law.services import store_statute
from annotation.law.statute import parse_statute
from legalai.management.base import HomeCommand


class Command(HomeCommand):
    help = "Add the Criminal Law's text from a txt, Markdown, Word, PDF or HTML file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        try:
            texts = parse_statute(read_document_text(path))
        except ValueError as error:
            raise CommandError(f"{path}: {error}") from error
        self.stdout.write(f"{store_statute(texts=texts, user=None)} articles stored")
