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
from django.db import models
from filelock import FileLock, Timeout


class StoredFolder(models.Model):
    """Written before the folder's first file, so that what a killed process leaves behind can be found."""

    name = models.CharField(max_length=200, primary_key=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Inside the home, where nobody else can read it. Its lock tells whether its owner is still alive."""
    folder: Path = settings.CACHE_DIR / "scratch" / uuid.uuid4().hex
    folder.parent.mkdir(parents=True, exist_ok=True)
    with _owning(folder):
        folder.mkdir()
        yield folder


@contextmanager
def private_temporary_files() -> Iterator[None]:
    """Uploads and exports pass through temporary files, which a kill must not leave in the system's folder."""
    discard_abandoned_scratch()
    with scratch_folder() as folder:
        tempfile.tempdir = str(folder)
        try:
            yield
        finally:
            tempfile.tempdir = None


def discard_abandoned_scratch() -> None:
    for folder in filter(Path.is_dir, settings.CACHE_DIR.glob("scratch/*")):
        with suppress(Timeout), _owning(folder):
            pass


@contextmanager
def _owning(folder: Path) -> Iterator[None]:
    lock = folder.with_suffix(".lock")
    # A generator that owns a folder may be closed by another thread than the one that started it.
    with FileLock(lock, blocking=False, thread_local=False):
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):  # Windows keeps an open file, and filelock removes it there
                lock.unlink()


def new_folder(kind: str) -> str:
    return StoredFolder.objects.create(name=f"{kind}/{uuid.uuid4().hex}").name


def store_folder(source: Path, kind: str) -> str:
    """Gives the stored folder's name. Its content never changes afterwards."""
    name = new_folder(kind)
    for path in sorted(filter(Path.is_file, source.iterdir())):
        with path.open("rb") as stream:
            default_storage.save(f"{name}/{path.name}", File(stream))
    return name


def download_file(name: str, target: Path) -> None:
    with default_storage.open(name) as stored, target.open("wb") as copy:
        shutil.copyfileobj(stored, copy)


def download_folder(name: str, target: Path) -> None:
    target.mkdir()
    for file_name in files_in(name):
        download_file(f"{name}/{file_name}", target / file_name)


def cached_folder(name: str) -> Path:
    """A local copy of a stored folder, which appears whole or not at all. It is absent if the folder is."""
    target: Path = settings.CACHE_DIR / name
    if not target.exists() and files_in(name):
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder() as scratch:
            download_folder(name, scratch / "copy")
            with suppress(OSError):  # another process was quicker
                (scratch / "copy").rename(target)
    return target


def forget_cached(name: str) -> None:
    shutil.rmtree(settings.CACHE_DIR / name, ignore_errors=True)


def delete_folder(name: str) -> None:
    for file_name in files_in(name):
        default_storage.delete(f"{name}/{file_name}")
    default_storage.delete(name)
    forget_cached(name)
    StoredFolder.objects.filter(name=name).delete()


def files_in(name: str) -> list[str]:
    try:
        return sorted(default_storage.listdir(name)[1])
    except FileNotFoundError:
        return []
