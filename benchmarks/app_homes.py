"""Homes that are kept between runs, because a large one takes minutes to fill."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from tests.product import CHECKOUT, Home
from tests.services import Postgres


class KeptPostgres(Postgres):
    """Unlike the tests' server, it keeps its data, and waits for the disk as a real one does."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.kept = folder

    def prepare(self) -> None:
        if not self.kept.exists():
            super().prepare()
            shutil.move(self.folder, self.kept)
        self.password = (self.kept / "password").read_text()
        self.options |= {"cwd": self.kept} | ({"user": "nobody"} if self.kept.owner() == "nobody" else {})

    def command(self) -> list[Any]:
        return [*super().command(), "-c", "fsync=on"]

    def __exit__(self, *_: object) -> None:
        if self.process:
            self.process.terminate()  # a clean stop, or the next start would have to recover
            self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)


@contextmanager
def home_in(folder: Path, engine: str) -> Iterator[Home]:
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        url = stack.enter_context(KeptPostgres(folder / "postgres")).url if engine == "postgresql" else ""
        home = Home(folder / "home", DATABASE_URL=url, LEGALAI_FILES="")
        if "OMP_NUM_THREADS" not in os.environ:
            del home.env["OMP_NUM_THREADS"]  # the tests' limit, which a user's laptop does not have
        yield home


def is_ready(folder: Path) -> bool:
    """Whether it was filled to the end, by a version of the schema that this one can upgrade."""
    marker = folder / "ready"
    return marker.exists() and set(marker.read_text().split()) <= _migrations()


def add_predictions(home: Home, folder: Path) -> None:
    Home(home.folder, (sys.executable, "-m", "benchmarks.app_predictions"), **home.env).run()
    (folder / "ready").write_text("\n".join(sorted(_migrations())))


def _migrations() -> set[str]:
    return {path.relative_to(CHECKOUT).as_posix() for path in CHECKOUT.glob("*/migrations/0*.py")}
