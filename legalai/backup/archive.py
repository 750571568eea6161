"""The backup file: a ZIP of a manifest, `tables/TABLE.jsonl` with one array to a row, and `files/FOLDER/NAME`."""

import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Final

FORMAT_VERSION: Final = 1
MANIFEST: Final = "legalai-backup.json"
FILES: Final = "files/"

_STORED_FILE = re.compile(r"[a-z]+/[0-9a-f]{32}/[^/\\:\0.][^/\\:\0]*")


class BackupError(Exception):
    pass


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: int
    last_id: int | None  # ids of deleted rows are never used again: a job may still name them


@dataclass(frozen=True)
class Manifest:
    migrations: list[tuple[str, str]]  # each app's latest; the tables have the shape that these give them
    tables: dict[str, Table]
    files: list[str]
    created_at: str
    format: int = FORMAT_VERSION


def table_entry(table: str) -> str:
    return f"tables/{table}.jsonl"


@contextmanager
def open_backup(path: Path) -> Iterator[tuple[zipfile.ZipFile, Manifest]]:
    """Reads every byte first, so that damage is found before anything is changed."""
    with path.open("rb") as stream:
        try:
            archive = zipfile.ZipFile(stream)
            manifest = _read_manifest(archive)
            expected = {*map(table_entry, manifest.tables), *(FILES + name for name in manifest.files)}
            if missing := expected - set(archive.namelist()):
                raise ValueError(f"{min(missing)} is missing")
            if not all(map(_STORED_FILE.fullmatch, manifest.files)):
                raise ValueError("it names a file outside the storage")
            if broken := archive.testzip():
                raise ValueError(f"{broken} fails its checksum")
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, TypeError) as error:
            raise BackupError(f"{path} is damaged, or is not a LegalAI backup: {error}.") from error
        yield archive, manifest


def _read_manifest(archive: zipfile.ZipFile) -> Manifest:
    if MANIFEST not in archive.namelist():
        raise ValueError(f"{MANIFEST} is missing")
    content = dict(json.loads(archive.read(MANIFEST)))
    if content.get("format", 0) > FORMAT_VERSION:
        raise BackupError(
            f"This backup has format {content['format']}, from a newer LegalAI; this one reads format "
            f"{FORMAT_VERSION}. Upgrade LegalAI to restore it."
        )
    content["tables"] = {name: Table(**table) for name, table in dict(content.get("tables", {})).items()}
    content["migrations"] = [(app, name) for app, name in content.get("migrations", [])]
    return Manifest(**content)
