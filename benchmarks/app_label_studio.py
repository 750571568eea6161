"""Times Label Studio, as it comes (its own server, on SQLite), through the API that its pages call."""

import json
import os
import random
import secrets
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lxml.builder import E
from lxml.etree import tostring

from benchmarks.app_corpus import CHARGE, COMMON, RARE, RARE_EVERY
from benchmarks.app_timing import Client, Figures, server
from predictor.labels import term_class
from tests.services import free_port

_TASKS_IN_A_REQUEST = 1000
_ELEMENTS = ("criminal", "target", "intentionality", "behavior")
_OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
}

Record = dict[str, Any]


def measure(figures: Figures, executable: Path, records: Sequence[Record], kept: Path) -> None:
    port, token = free_port(), secrets.token_hex(20)
    api = Client(port, {"Authorization": f"Token {token}"})
    options = f"--no-browser --internal-host 127.0.0.1 --port {port} --enable-legacy-api-token --user-token {token}"
    account = f"--username timer@example.com --password {secrets.token_hex(12)}"
    command = [str(executable.absolute()), "start", *options.split(), *account.split()]
    with tempfile.TemporaryDirectory(dir=kept) as folder:
        own = {"HOME": folder, "LABEL_STUDIO_BASE_DATA_DIR": folder, "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true"}
        env = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"} | own | _OFFLINE
        with server(command, env, Path(folder), Path(folder, "log"), lambda: api.get("/health/")) as (pid, seconds):
            figures.record("first start", seconds)
            project = api.send("/api/projects", {"title": "cases", "label_config": _configuration(records)})["id"]
            _import(figures, api, project, pid, records)
            _requests(figures, api, project, records)
            if "export" not in figures.skipped:
                path, query = f"/api/projects/{project}/export", {"exportType": "JSON", "download_all_tasks": "true"}
                with figures.once("export", pid), api.open(path, None, "GET", **query) as reply:
                    while reply.read(2**20):
                        pass


def _import(figures: Figures, api: Client, project: int, pid: int, records: Sequence[Record]) -> None:
    rng = random.Random(0)

    def task(record: Record) -> Record:
        prediction = {"model_version": "v1", "score": rng.random(), "result": _answer(record)}
        return {"data": {"text": record["fact"]}, "predictions": [prediction]}

    bodies = [
        json.dumps([task(each) for each in records[first : first + _TASKS_IN_A_REQUEST]], ensure_ascii=False).encode()
        for first in range(0, len(records), _TASKS_IN_A_REQUEST)
    ]
    with figures.once("import", pid):
        for body in bodies:
            with api.open(f"/api/projects/{project}/import", body) as reply:
                reply.read()
    settings = {"model_version": "v1", "show_collab_predictions": True, "sampling": "Uncertainty sampling"}
    api.send(f"/api/projects/{project}", settings, "PATCH")


def _requests(figures: Figures, api: Client, project: int, records: Sequence[Record]) -> None:
    def listing(row: str, expected: int, query: Record | None = None, **more: str) -> None:
        more |= {"query": json.dumps(query)} if query else {}
        figures.median(
            row,
            lambda _: api.get("/api/tasks", project=project, page=1, page_size=50, **more),
            lambda reply: json.loads(reply)["total"] == expected,
        )

    def containing(column: str, text: str) -> Record:
        item = {"filter": f"filter:tasks:{column}", "operator": "contains", "type": "String", "value": text}
        return {"filters": {"conjunction": "and", "items": [item]}}

    # It stores results as escaped JSON, and finds a Chinese label only in that form. The quotes make the match whole.
    charged = containing("predictions_results", f"[{json.dumps(CHARGE)}]")
    listing("list 50", len(records), fields="all")
    listing("filter", sum(_choices(each)["charge"] == CHARGE for each in records), charged)
    listing("sort by confidence", len(records), {"ordering": ["tasks:predictions_score"]})
    listing("search, rare", len(records) // RARE_EVERY, containing("data.text", RARE))
    listing("search, common", sum(COMMON in each["fact"] for each in records), containing("data.text", COMMON))
    figures.median("open a case", lambda number: api.get(f"/api/tasks/{figures.spread(number)}", project=project))

    def save_and_next(_: int) -> None:
        task = api.send("/api/dm/actions", {}, id="next_task", project=project)["id"]
        api.send(f"/api/tasks/{task}/annotations", {"result": _answer(records[task - 1])})

    figures.median("save and next", save_and_next)


def _choices(record: Record) -> dict[str, str]:
    meta = record["meta"]
    return {
        "charge": meta["accusation"][0],
        "article": str(meta["relevant_articles"][0]),
        "term": str(term_class(meta["term_of_imprisonment"]["imprisonment"])),
    }


def _answer(record: Record) -> list[Record]:
    """The court's labels, and a span of ten characters for each element."""
    values: list[tuple[str, str, Record]] = [
        (name, "choices", {"choices": [choice]}) for name, choice in _choices(record).items()
    ]
    for start, element in zip(range(0, len(record["fact"]) - 10, 10), _ELEMENTS, strict=False):
        span = {"start": start, "end": start + 10, "text": record["fact"][start : start + 10], "labels": [element]}
        values.append(("element", "labels", span))
    return [{"from_name": name, "to_name": "text", "type": kind, "value": value} for name, kind, value in values]


def _configuration(records: Sequence[Record]) -> str:
    view = E.View(E.Text(name="text", value="$text"))
    view.append(E.Labels(*(E.Label(value=element) for element in _ELEMENTS), name="element", toName="text"))
    chosen = [_choices(record) for record in records]
    for name in chosen[0]:
        values = sorted({each[name] for each in chosen})
        view.append(E.Choices(*(E.Choice(value=value) for value in values), name=name, toName="text"))
    return str(tostring(view, encoding="unicode"))
