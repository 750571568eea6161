from typing import Any

from legalai.management.base import HomeCommand
from legalai.management.jobs import run_here
from worker.training.services import Mode, draft_training


class Command(HomeCommand):
    help = "Find the stored charges that are probably wrong, and put them in the queue of suspect labels."

    def handle(self, *args: Any, **options: Any) -> None:
        job = run_here(draft_training(mode=Mode.CHECK, author=None))
        self.stdout.write(f"Suspect labels: {job.result['suspects']:,}")
