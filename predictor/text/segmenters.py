"""Word segmentation by THULAC or jieba, each loaded on first use."""

import contextlib
import io
import threading
from functools import cache
from itertools import accumulate
from typing import Any, Literal

Segmenter = Literal["thulac", "jieba"]

# THULAC raises on very long input, and takes quadratic time well before that.
_CHUNK_LENGTH = 1000
_THULAC_LOCK = threading.Lock()


def word_ends(segmenter: Segmenter, text: str) -> list[int]:
    """Where each word ends, in a text of Chinese characters and full-width commas."""
    words: list[str] = []
    start = 0
    while start < len(text):
        end = start + _CHUNK_LENGTH
        if end < len(text):
            end = text.rfind("，", start, end) + 1 or end
        words += _cut_by_thulac(text[start:end]) if segmenter == "thulac" else _jieba().cut(text[start:end])
        start = end
    return list(accumulate(map(len, words)))


def is_dictionary_word(word: str) -> bool:
    return len(word) > 1 and bool(_jieba().has_word(word))


def _cut_by_thulac(text: str) -> list[str]:
    with _THULAC_LOCK:
        return [word for word, _ in _thulac().cut(text)]


@cache
def _thulac() -> Any:
    import thulac

    with contextlib.redirect_stdout(io.StringIO()):
        return thulac.thulac(seg_only=True)


@cache
def _jieba() -> Any:
    import rjieba

    return rjieba
