from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from django.core.management import CommandError

from annotation.formats.reading import read_path
from annotation.formats.records import Refusal
from predictor.schema import Example
from worker.training.examples import as_example


class FileExamples:
    """The cases in some files. Refused records are reported as they come, and fail the command at its end."""

    def __init__(self, paths: Sequence[Path], say: Callable[[str], None]) -> None:
        self.paths = paths
        self.say = say
        self.refused = 0

    def __iter__(self) -> Iterator[Example]:
        for path in self.paths:
            for each in read_path(path):
                if isinstance(each, Refusal):
                    self.refused += 1
                    self.say(str(each))
                else:
                    yield as_example(each)

    def fail_if_refused(self) -> None:
        if self.refused:
            raise CommandError(f"Records refused: {self.refused}.")
