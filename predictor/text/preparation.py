"""The one path from a fact to tokens: fold, set placeholders, segment what is left, group into clauses."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from math import ceil
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from predictor.schema import Fact
from predictor.text.clauses import Unit, clause_spans
from predictor.text.folding import HAN, Folded, fold
from predictor.text.options import TextOptions
from predictor.text.placeholders import TAKEN, Placeholder, find_placeholders
from predictor.text.segment_cache import SegmentCache
from predictor.text.segmenters import word_ends

_MOST_TOKENS = {"clause": 60, "sentence": 100}
_BATCH_SIZE = 256
_HAN_RUN = re.compile(f"[{HAN}]+")
_SYMBOL = re.compile(f"[^{HAN}{TAKEN} \n]")
_WORDS = re.compile("[^，]+")


class Clause(NamedTuple):
    start: int
    end: int
    first_token: int
    stop_token: int


@dataclass(frozen=True)
class PreparedText:
    tokens: list[str]
    offsets: list[tuple[int, int]]  # code points into the original text, end exclusive
    clauses: list[Clause]


class _Draft(NamedTuple):
    """A fact that waits for its word boundaries."""

    length: int
    folded: Folded
    placeholders: list[Placeholder]
    rest: str  # the folded text without what the placeholders took
    segmenter_input: str  # its runs of Chinese characters, with a comma between them
    run_starts: list[int]


def prepare(fact: Fact, options: TextOptions) -> PreparedText:
    draft = _draft(fact, options)
    return _finish(draft, word_ends(options.segmenter, draft.segmenter_input), options.unit)


def prepare_many(
    facts: Iterable[Fact], options: TextOptions, *, cache_dir: Path | None = None, workers: int = 1
) -> Iterator[PreparedText]:
    """`prepare` for each fact, in order. With `workers` above 1, call it from an importable main module."""
    segment = partial(word_ends, options.segmenter)
    remaining = iter(facts)
    with ExitStack() as stack:
        cache = stack.enter_context(closing(SegmentCache(cache_dir, options.segmenter))) if cache_dir else None
        # Spawned, because the caller may hold threads or a CUDA context; no process starts before the first miss.
        pool = stack.enter_context(ProcessPoolExecutor(workers, get_context("spawn"))) if workers > 1 else None
        while drafts := [_draft(fact, options) for fact in islice(remaining, _BATCH_SIZE)]:
            texts = dict.fromkeys(draft.segmenter_input for draft in drafts)
            known = cache.read(texts) if cache else {}
            missing = [text for text in texts if text not in known]
            results = pool.map(segment, missing, chunksize=8) if pool else map(segment, missing)
            fresh = dict(zip(missing, results, strict=True))
            if cache and fresh:
                cache.write(fresh)
            known |= fresh
            for draft in drafts:
                yield _finish(draft, known[draft.segmenter_input], options.unit)


def _draft(fact: Fact, options: TextOptions) -> _Draft:
    folded = fold(fact.text)
    placeholders, rest = find_placeholders(folded.text, fold(fact.defendant or "").text or None, options)
    runs = list(_HAN_RUN.finditer(rest))
    segmenter_input = "，".join(run[0] for run in runs)
    return _Draft(len(fact.text), folded, placeholders, rest, segmenter_input, [run.start() for run in runs])


def _finish(draft: _Draft, ends: list[int], unit: Unit) -> PreparedText:
    if not draft.length:
        return PreparedText([], [], [])
    if not draft.folded.text:
        return PreparedText(["<blank>"], [(0, draft.length)], [Clause(0, draft.length, 0, 1)])
    symbols = [
        (symbol.start(), symbol.end(), "<num>" if symbol[0].isdigit() else symbol[0])
        for symbol in _SYMBOL.finditer(draft.rest)
    ]
    pieces = sorted([*draft.placeholders, *symbols, *_words(draft, ends)])
    positions = draft.folded.positions
    offsets = [(positions[start], positions[end - 1] + 1) for start, end, _ in pieces]
    clauses = [
        Clause(offsets[first_word][0], offsets[last_word][1], first, stop)
        for first, stop, first_word, last_word in _group([start for start, _, _ in pieces], draft, unit)
    ]
    return PreparedText([token for _, _, token in pieces], offsets, clauses)


def _words(draft: _Draft, ends: list[int]) -> Iterator[tuple[int, int, str]]:
    text = draft.segmenter_input
    next_end = 0
    for run, run_start in zip(_WORDS.finditer(text), draft.run_starts, strict=True):
        start, run_end = run.span()
        shift = run_start - start
        while start < run_end:
            while ends[next_end] <= start:
                next_end += 1
            end = min(ends[next_end], run_end)
            yield start + shift, end + shift, text[start:end]
            start = end


def _group(token_starts: list[int], draft: _Draft, unit: Unit) -> Iterator[tuple[int, int, int, int]]:
    """Each clause's first and stop token, then its first and last token that is not closing punctuation."""
    # Marks inside a placeholder are gone from `rest`, so no clause ends inside a token.
    spans = clause_spans(draft.rest, unit) or [(0, len(draft.rest))]
    words = [(bisect_left(token_starts, start), bisect_left(token_starts, end)) for start, end in spans]
    edges = [0, *(first_word for first_word, _ in words[1:]), len(token_starts)]
    for (begin, finish), (first_word, stop_word) in zip(pairwise(edges), words, strict=True):
        parts = ceil((finish - begin) / _MOST_TOKENS[unit])
        for first, stop in pairwise(begin + (finish - begin) * part // parts for part in range(parts + 1)):
            kept = range(max(first, first_word), min(stop, stop_word)) or range(first, stop)
            yield first, stop, kept[0], kept[-1]
