"""Times the app beside Label Studio. Figures go to standard error as they come, and Markdown tables to the output."""

import argparse
import os
import platform
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import psutil

from benchmarks import app_label_studio, app_legalai
from benchmarks.app_corpus import RARE_EVERY, cases, corpus_folder
from benchmarks.app_timing import Figures, in_words

ENGINES = {"sqlite": "SQLite", "postgresql": "PostgreSQL"}
PEER = "Label Studio"
TARGET_SIZE = 100_000  # the targets are for this size, and the peer is not run above it
SKIPPABLE = ("import", "export", "start", "browser", "training")
TIMES_FASTER = {
    "list 50": 10,
    "filter": 10,
    "sort by confidence": 10,
    "search, rare": 50,
    "search, common": 10,
    "open a case": 3,
    "save and next": 15,
    "import": 4,
    "export": 20,
    "first start": 3,
}
LIMITS = {"key to next case": 0.1, "export, peak memory": 300}


def table(runs: Sequence[Figures]) -> str:
    """For runs of one size. A page is set beside the request that the peer's page makes for the same purpose."""
    peer = next((run.values for run in runs if run.name == PEER), {})
    lines = [[f"{runs[0].size:,} cases", *(run.name for run in runs), "target"], ["---"] * (len(runs) + 2)]
    for row in dict.fromkeys(row for run in runs for row in run.values):
        task = row.removesuffix(" (page)")
        cells = [row]
        for run in runs:
            value = run.values.get(row)
            cells.append("" if value is None else in_words(row, value))
            if value and run.name != PEER and task in peer and task in TIMES_FASTER:
                cells[-1] += f" ({peer[task] / value:.1f}×)"
        target = f"under {in_words(row, LIMITS[row])}" if row in LIMITS else ""
        target = f"{TIMES_FASTER[task]}×" if task in TIMES_FASTER else target
        lines.append([*cells, target if runs[0].size == TARGET_SIZE else ""])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.app_speed", description=__doc__)
    parser.add_argument("cases", type=Path, help="CAIL2018 records, as .jsonl or .jsonl.xz, to make the corpus from")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, TARGET_SIZE], metavar="N")
    parser.add_argument("--engines", choices=ENGINES, nargs="*", default=list(ENGINES))
    parser.add_argument("--label-studio", type=Path, metavar="EXECUTABLE", help="without it, there are no ratios")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep corpora and filled homes here for later runs")
    parser.add_argument("--skip", choices=SKIPPABLE, nargs="+", default=[])
    options = parser.parse_args()
    if min(options.sizes) < RARE_EVERY:
        parser.error(f"a size is at least {RARE_EVERY}")
    for path in (options.cases, options.label_studio):
        if path and not path.is_file():
            parser.error(f"{path} is not a file")
    return options


def measure(options: argparse.Namespace, size: int, kept: Path) -> bool:
    runs = []
    try:
        for engine in options.engines:
            runs.append(figures := Figures(ENGINES[engine], size, options.skip))
            with figures.attempt():
                app_legalai.measure(figures, engine, partial(corpus_folder, options.cases, size, kept), kept)
        if options.label_studio and size <= TARGET_SIZE:
            runs.append(figures := Figures(PEER, size, options.skip))
            with figures.attempt():
                app_label_studio.measure(figures, options.label_studio, list(cases(options.cases, size)), kept)
    finally:  # Ctrl-C keeps what is known
        if runs:
            print(table(runs), end="\n\n", flush=True)
    return not any(run.failed for run in runs)


def main() -> int:
    options = parse_options()
    memory, load = psutil.virtual_memory().total / 2**30, os.getloadavg()[0]
    print(
        f"{os.cpu_count()} cores, {memory:.0f} GB, Python {platform.python_version()}, load {load:.1f} at the start\n"
    )
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)  # PostgreSQL may run as another user
        kept = (options.keep or Path(scratch)).absolute()
        kept.mkdir(parents=True, exist_ok=True)
        succeeded = [measure(options, size, kept) for size in options.sizes]
    return int(not all(succeeded))


if __name__ == "__main__":
    sys.exit(main())
