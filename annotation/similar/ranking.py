"""Similarity of wording: the cosine between TF-IDF vectors of Chinese character pairs."""

from collections.abc import Sequence

import numpy as np

_FIRST_HAN, _LAST_HAN = 0x4E00, 0x9FFF


def similarities(text: str, others: Sequence[str]) -> list[float]:
    """From 0 to 1 for each of `others`. Pairs that most of them share, such as 被告, count for little."""
    texts = [text, *others]
    # Not scikit-learn's vectorizer, whose loop over each pair in Python is too slow to run on opening a case.
    codes = np.frombuffer("\n".join(texts).encode("utf-32-le"), dtype=np.uint32).astype(np.int64)
    owners = np.repeat(np.arange(len(texts)), [len(each) + 1 for each in texts])[: len(codes)]
    han = (codes >= _FIRST_HAN) & (codes <= _LAST_HAN)
    entries = np.sort(((codes[:-1] << 16 | codes[1:]) * len(texts) + owners[:-1])[han[:-1] & han[1:]])
    pairs, owners = np.divmod(entries[np.diff(entries, prepend=-1) > 0], len(texts))

    pair_ids = np.cumsum(np.diff(pairs, prepend=-1) > 0)
    squares = np.log((len(texts) + 1) / np.bincount(pair_ids)[pair_ids]) ** 2
    shared = np.isin(pair_ids, pair_ids[owners == 0], kind="table")
    products = np.bincount(owners[shared], squares[shared], minlength=len(texts))
    norms = np.sqrt(np.bincount(owners, squares, minlength=len(texts)))
    return [min(float(each), 1.0) for each in products[1:] / np.maximum(norms[1:] * norms[0], 1e-9)]
