import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.cases.models import CaseState
from annotation.cases.services import export_cases
from annotation.formats.writing import EXPORT_FORMATS
from legalai.management.base import HomeCommand
from legalai.management.output import replacing


class Command(HomeCommand):
    help = "Export every case with its current labels, in import order."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--format", choices=list(EXPORT_FORMATS), default="cail", dest="file_format")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="by default, standard output")

    def handle(self, *args: Any, file_format: str, output: Path | None, **options: Any) -> None:
        chunks = export_cases(selection=CaseState.objects.all(), file_format=file_format, user=None)
        if output is None:
            sys.stdout.buffer.writelines(chunks)
            return
        with replacing(output) as stream:
            stream.writelines(chunks)
