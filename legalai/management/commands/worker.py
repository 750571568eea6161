from argparse import SUPPRESS, ArgumentParser
from typing import Any

from legalai.management.base import HomeCommand
from worker.models import JobKind
from worker.process import run_worker


class Command(HomeCommand):
    help = "Run a Celery worker, which does one job at a time."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queue", action="append", choices=JobKind.values, dest="queues", help="may be repeated; by default all"
        )
        parser.add_argument("--parent", type=int, help=SUPPRESS)

    def handle(self, *args: Any, queues: list[str] | None, parent: int | None, **options: Any) -> None:
        run_worker(queues or JobKind.values, parent=parent)
