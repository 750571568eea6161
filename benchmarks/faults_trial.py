"""A running LegalAI on fictional cases: the work that a fault interrupts, and what must hold afterwards."""

import itertools
import json
import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import requests

from predictor.bundle import read_file, read_manifest
from tests.fiction import cail_line, fictional_records
from tests.product import Api, Deployment
from tests.services import wait_until

LABELLED_CASES = 80
IMPORT_LINES = 2000  # four of the importer's chunks
CASES_TO_PREDICT = 384  # three of the predictor's
ACTIVE = "worker_job WHERE state IN ('queued', 'running')"


@dataclass
class Work:
    progress: Callable[[], float]  # from 0 to 1, where 1 is the start of its last step
    is_running: Callable[[], bool]
    check: Callable[[], Iterator[str]]  # gives what is wrong, once all jobs have ended


class Analyst(threading.Thread):
    """Saves reviews all the time, each with a comment of its own, and notes which ones the server acknowledged."""

    def __init__(self, api: Api) -> None:
        super().__init__(daemon=True)
        self.api = api
        self.acknowledged: list[str] = []
        self.server_errors = 0
        self.stop = threading.Event()

    def run(self) -> None:
        for number in itertools.count():
            if self.stop.wait(0.3):
                return
            case, comment = number % LABELLED_CASES + 1, f"review {number}"
            try:
                revision = self.api.get(f"cases/{case}/")["revision"]
                self.api.post(f"cases/{case}/reviews/", base_revision=revision, comment=comment)
                self.acknowledged.append(comment)
            except requests.RequestException as error:
                self.server_errors += error.response is not None and error.response.status_code == 500


class Trial:
    def __init__(self, deployment: Deployment, rng: random.Random) -> None:
        self.deployment, self.home, self.rng = deployment, deployment.home, rng
        self.api = deployment.api(self.home.token("admin", "admin"))
        self.analyst = Analyst(deployment.api(self.home.token("analyst", "analyst")))
        self.seeds = itertools.count(1)
        self.imports: list[dict] = []
        self.promotion_seconds = 0.05

    @contextmanager
    def reviewing(self) -> Iterator[None]:
        self.analyst.start()
        try:
            yield
        finally:
            self.analyst.stop.set()
            self.analyst.join()

    def start_import(self) -> Work:
        """Few of its lines are new cases, so that little has to be predicted; each chunk has all three kinds."""
        new = map(cail_line, fictional_records(IMPORT_LINES // 40, next(self.seeds)))
        stored = cail_line(fictional_records(1)[0])
        job = self._upload("".join(line + "not a case\n" + stored * 38 for line in new))
        expected = {"added": IMPORT_LINES // 40, "refused": IMPORT_LINES // 40, "duplicate": IMPORT_LINES // 40 * 38}
        refused = f"worker_refusedrecord WHERE job_id = {job['id']}"

        def check() -> Iterator[str]:
            ended = self.api.finished(job)
            counts = {name: ended["result"].get(name, 0) for name in expected}
            if ended["state"] == "succeeded" and counts != expected:
                yield f"the import counted {counts}"
            if (counts["added"], counts["refused"]) != (self._imported_cases(), self.home.count(refused)):
                yield f"the import's rows differ from its counts, {counts}"

        last_chunk = expected["refused"] * 3 // 4
        return Work(lambda: self.home.count(refused) / last_chunk, self._runs("import"), check)

    def start_prediction(self) -> Work:
        self._upload("".join(map(cail_line, fictional_records(CASES_TO_PREDICT, next(self.seeds)))))
        predicted = f"annotation_storedprediction WHERE case_id > {LABELLED_CASES}"
        last_chunk = CASES_TO_PREDICT * 2 // 3
        return Work(lambda: self.home.count(predicted) / last_chunk, self._runs("predict"), lambda: iter(()))

    def start_training(self) -> Work:
        before, live = self.home.count("annotation_modelversion"), self._live()
        job = self.api.post("jobs/", recipe="fusion", epochs=1, promote=True)

        def check() -> Iterator[str]:
            ended = self.api.finished(job)
            version = ended["result"].get("version")
            if self.home.count("annotation_modelversion") != before + bool(version):
                yield "the run did not store exactly the version that it names"
            if self._live() != ([version] if ended["state"] == "succeeded" else live):
                yield f"after a run that {ended['state']}, {self._live()} is live"

        progress = f"SELECT progress / 0.9 FROM worker_job WHERE id = {job['id']}"
        return Work(lambda: self.home.query(progress)[0][0], self._runs("train"), check)

    def start_promotion(self) -> Work:
        others = self.home.query("SELECT id FROM annotation_modelversion WHERE status != 'live' ORDER BY id")
        (version,), live = self.rng.choice(others), self._live()
        acknowledged = threading.Event()

        def promote() -> None:
            with suppress(requests.RequestException):
                self.api.post(f"models/{version}/promote/", accept_risk=True)
                self.promotion_seconds = time.monotonic() - started
                acknowledged.set()

        def check() -> Iterator[str]:
            request.join()
            if self._live() not in ([[version]] if acknowledged.is_set() else [[version], live]):
                yield f"{self._live()} is live after the promotion of {version}"

        def progress() -> float:
            return (time.monotonic() - started) / self.promotion_seconds

        started, request = time.monotonic(), threading.Thread(target=promote)
        request.start()
        return Work(progress, lambda: request.is_alive() or bool(self.home.count(ACTIVE)), check)

    def settle(self) -> None:
        wait_until(lambda: not self.home.count(ACTIVE), "every job to end", seconds=300, pause=0.3)

    def lost_and_duplicated(self) -> tuple[int, int]:
        acknowledged = list(self.analyst.acknowledged)
        comments = Counter(comment for (comment,) in self.home.query("SELECT comment FROM annotation_review"))
        keys = {
            "annotation_case": "fact",
            "annotation_storedprediction": "case_id, version_id",
            "worker_refusedrecord": "job_id, line",
        }
        twice = sum(
            self.home.count(f"(SELECT 1 FROM {table} GROUP BY {key} HAVING count(*) > 1) AS twice")
            for table, key in keys.items()
        )
        return sum(comment not in comments for comment in acknowledged), twice + comments.total() - len(comments)

    def check_live_model(self, all_predicted: bool) -> Iterator[str]:
        live = self.home.query("SELECT id, bundle FROM annotation_modelversion WHERE status = 'live'")
        if len(live) != 1:
            yield f"{len(live)} models are live"
            return
        [(version, bundle)] = live
        for name in read_manifest(folder := self.home.folder / "files" / bundle)["files"]:
            read_file(folder, name)
        shown = "annotation_casestate JOIN annotation_storedprediction AS shown ON prediction_id = shown.id"
        missing = self.home.count("annotation_case") - self.home.count(f"{shown} WHERE version_id = {version}")
        if all_predicted and missing:
            yield f"{missing} cases do not show the live model's prediction"

    def undo_imports(self) -> None:
        """Every round then starts from the same few cases."""
        while self.imports:
            self.api.post(f"imports/{self.imports.pop()['id']}/undo/")

    def logged_errors(self) -> list[dict]:
        entries = (json.loads(line) for line in self.deployment.log if line.startswith("{") and line.endswith("}\n"))
        return [entry for entry in entries if "frames" in entry]

    def _upload(self, content: str) -> dict:
        self.imports.append(self.api.upload(content))
        return self.imports[-1]

    def _runs(self, kind: str) -> Callable[[], bool]:
        return lambda: bool(self.home.count(f"worker_job WHERE state = 'running' AND kind = '{kind}'"))

    def _live(self) -> list[int]:
        return [version for (version,) in self.home.query("SELECT id FROM annotation_modelversion WHERE status='live'")]

    def _imported_cases(self) -> int:
        return self.home.count("annotation_case") - LABELLED_CASES
