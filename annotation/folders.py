"""Flat folders in Django's file storage, so that the web server and the workers need not share a disk."""

import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Inside the home, where nobody else can read it."""
    root: Path = settings.CACHE_DIR / "scratch"
    root.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=root, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def store_folder(source: Path, kind: str) -> str:
    """Gives the stored folder's name. Its content never changes afterwards."""
    name = f"{kind}/{uuid.uuid4().hex}"
    for path in sorted(filter(Path.is_file, source.iterdir())):
        with path.open("rb") as stream:
            default_storage.save(f"{name}/{path.name}", File(stream))
    return name


def download_file(name: str, target: Path) -> None:
    with default_storage.open(name) as stored, target.open("wb") as copy:
        shutil.copyfileobj(stored, copy)


def download_folder(name: str, target: Path) -> None:
    target.mkdir()
    for file_name in _files_in(name):
        download_file(f"{name}/{file_name}", target / file_name)


def cached_folder(name: str) -> Path:
    """A local copy of a stored folder, which appears whole or not at all. It is absent if the folder is."""
    target: Path = settings.CACHE_DIR / name
    if not target.exists() and _files_in(name):
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder() as scratch:
            download_folder(name, scratch / "copy")
            with suppress(OSError):  # another process was quicker
                (scratch / "copy").rename(target)
    return target


def delete_folder(name: str) -> None:
    for file_name in _files_in(name):
        default_storage.delete(f"{name}/{file_name}")
    default_storage.delete(name)


def _files_in(name: str) -> list[str]:
    try:
        return default_storage.listdir(name)[1]
    except FileNotFoundError:
        return []
