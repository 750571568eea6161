"""Any number of distinct cases, made from a file of real ones."""

import json
import lzma
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

SOURCES = 4000  # case n begins with the whole text of case n - SOURCES, so a prediction's offsets fit both
RARE, RARE_EVERY = "青铜貔貅", 1000
COMMON = "被告人"
CHARGE = "盗窃"
_CASES_IN_A_FILE = 100_000


def cases(path: Path, count: int) -> Iterator[dict[str, Any]]:
    """CAIL2018 records. After the first round, each ends with a random sentence of the file and its own number."""
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
        real = [json.loads(line) for line in lines]
    sentences = [sentence for record in real for sentence in record["fact"].split("。") if 10 < len(sentence) < 80]
    needed = ("accusation", "relevant_articles", "term_of_imprisonment")
    rng = random.Random(0)
    sources = rng.sample([record for record in real if all(record["meta"].get(key) for key in needed)], SOURCES)
    for number in range(count):
        source = sources[number % SOURCES]
        fact = source["fact"].strip()
        if number % RARE_EVERY == RARE_EVERY - 1:
            fact += f"另查获{RARE}一件。"
        if number >= SOURCES:
            fact += f"{rng.choice(sentences)}。（卷{number}）"
        yield {"fact": fact, "meta": source["meta"]}


def corpus_folder(path: Path, count: int, kept: Path) -> Path:
    """The cases as files to import, written on first use."""
    folder, draft = kept / f"cases-{count}", kept / f"cases-{count}.draft"
    if not folder.exists():
        draft.mkdir(exist_ok=True)
        records = cases(path, count)
        for first in range(0, count, _CASES_IN_A_FILE):
            with (draft / f"{first:09}.jsonl").open("w", encoding="utf-8") as file:
                file.writelines(
                    json.dumps(each, ensure_ascii=False) + "\n" for each in islice(records, _CASES_IN_A_FILE)
                )
        draft.rename(folder)
    return folder
