"""Word boundaries kept on disk, so that a corpus goes through a slow segmenter once."""

import hashlib
import sqlite3
from array import array
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path

from predictor.text.segmenters import Segmenter

_DISTRIBUTIONS = {"thulac": "thulac", "jieba": "rjieba"}


class SegmentCache:
    """Holds hashes and boundaries, never text. Several processes may share one folder."""

    def __init__(self, folder: Path, segmenter: Segmenter) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._key_prefix = f"{segmenter} {version(_DISTRIBUTIONS[segmenter])}\n"
        # A generator that owns the cache may be finished by another thread than the one that started it.
        self._database = sqlite3.connect(folder / "segments.sqlite3", timeout=60, check_same_thread=False)
        self._database.execute("CREATE TABLE IF NOT EXISTS segments (key BLOB PRIMARY KEY, word_ends BLOB NOT NULL)")

    def read(self, texts: Iterable[str]) -> dict[str, list[int]]:
        query = "SELECT word_ends FROM segments WHERE key = ?"
        return {
            text: array("I", stored).tolist()
            for text in texts
            for (stored,) in self._database.execute(query, (self._key(text),)).fetchall()
        }

    def write(self, word_ends: Mapping[str, list[int]]) -> None:
        rows = [(self._key(text), array("I", ends).tobytes()) for text, ends in word_ends.items()]
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO segments VALUES (?, ?)", rows)

    def close(self) -> None:
        self._database.close()

    def _key(self, text: str) -> bytes:
        return hashlib.blake2b((self._key_prefix + text).encode(), digest_size=16).digest()
