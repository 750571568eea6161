import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.core.management import CommandError


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that only its owner can read, and that replaces an older one only once it is whole."""
    if path.exists() and not path.is_file():  # a device or a pipe
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    if not path.parent.is_dir():
        raise CommandError(f"There is no folder {path.parent}.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".legalai-") as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        with draft.open("wb") as stream:
            yield stream
        draft.replace(path)
