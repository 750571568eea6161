"""Times LegalAI through its commands, and through the pages and API of a real `legalai serve`."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.app_corpus import CHARGE, COMMON, RARE, RARE_EVERY
from benchmarks.app_homes import add_predictions, home_in, is_ready
from benchmarks.app_timing import Client, Figures, server, wait_until_idle
from tests.product import Home
from tests.services import free_port, wait_until

TRAINING_SIZE = 1000  # a network takes every core at any size, and at this one it starts soonest

_LOG_IN = """
from django.test import Client
from annotation.accounts.services import create_token, create_user
from annotation.accounts.models import User
user = User.objects.filter(username="timer").first() or create_user(username="timer", role="analyst", by=None)
client = Client()
client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
print(create_token(user=user, name="benchmark")[1], client.session.session_key)
"""


def measure(figures: Figures, engine: str, corpus: Callable[[], Path], kept: Path) -> None:
    folder = kept / f"{engine}-{figures.size}"
    if not is_ready(folder):
        shutil.rmtree(folder, ignore_errors=True)
        with home_in(folder, engine) as home:
            _import(figures, home, corpus())
            add_predictions(home, folder)
    with home_in(folder, engine) as home:
        home.run("migrate")
        token, session = home.run("shell", "--verbosity", "0", "--command", _LOG_IN).stdout.split()
        with figures.attempt(), _serving(home) as (port, pid, _seconds):
            wait_until_idle(pid)
            pages = Client(port, {"Cookie": f"legalai_session={session}"})
            _requests(figures, Client(port, {"Authorization": f"Token {token}"}), pages)
            if "browser" not in figures.skipped:
                from benchmarks.app_browser import seconds_to_next_case

                figures.record("key to next case", seconds_to_next_case(f"http://127.0.0.1:{port}", session))
            if engine == "sqlite" and figures.size == TRAINING_SIZE and "training" not in figures.skipped:
                admin = Client(port, {"Authorization": f"Token {home.token('trainer', 'admin')}"})
                _pages_while_training(figures, admin, pages)
        if "export" not in figures.skipped:
            with figures.attempt():
                _export(figures, home, kept / "export.jsonl")
    if "start" not in figures.skipped:
        with figures.attempt(), _new_home(engine, kept) as home:
            home.env["LEGALAI_STARTER_MODEL"] = "true"
            with _serving(home) as (_port, _pid, seconds):
                figures.record("first start", seconds)
    if "import" not in figures.skipped and "import" not in figures.values:
        with _new_home(engine, kept) as home:
            _import(figures, home, corpus())


def _requests(figures: Figures, api: Client, pages: Client) -> None:
    def listing(row: str, expected: Callable[[int], bool], **query: str) -> None:
        def is_right(reply: bytes) -> bool:
            found = json.loads(reply)
            return expected(found["count"]) and all(case["prediction"] for case in found["results"])

        figures.median(row, lambda _: api.get("/api/v1/cases/", **query), is_right)
        figures.median(f"{row} (page)", lambda _: pages.get("/cases/", **query))

    size = figures.size
    listing("list 50", lambda count: count == size)
    listing("filter", lambda count: 0 < count < size, predicted_charge=CHARGE)
    listing("sort by confidence", lambda count: count == size, sort="confidence")
    listing("search, rare", lambda count: count == size // RARE_EVERY, q=RARE)
    listing("search, common", lambda count: count > size / 2, q=COMMON)
    figures.median("open a case", lambda number: api.get(f"/api/v1/cases/{figures.spread(number)}/"))
    figures.median("open a case (page)", lambda number: pages.get(f"/cases/{figures.spread(number)}/"))
    figures.median("similar cases", lambda number: api.get(f"/api/v1/cases/{figures.spread(number)}/similar/"))
    figures.median("home (page)", lambda _: pages.get("/"))

    case: dict[str, Any] = api.send("/api/v1/queue/next/", {})

    def save_and_next(_: int) -> None:
        evidence = [
            {"element": element, "start": span["start"], "end": span["end"]}
            for element, found in case["prediction"]["elements"].items()
            for span in found["evidence"]
        ]
        answer = case["labels"] | {"evidence": evidence, "base_revision": case["revision"]}
        api.send(f"/api/v1/cases/{case['id']}/reviews/", answer)
        case.update(api.send("/api/v1/queue/next/", {}))

    figures.median("save and next", save_and_next)


def _pages_while_training(figures: Figures, admin: Client, pages: Client) -> None:
    job_id = admin.send("/api/v1/jobs/", {"recipe": "ceen", "epochs": 200})["id"]

    def job() -> Any:
        return json.loads(admin.get(f"/api/v1/jobs/{job_id}/"))

    def is_training() -> bool:
        if (now := job())["state"] not in ("queued", "running"):
            raise RuntimeError(f"The training job is {now['state']}: {now['error']}")
        return bool(now["stage"] == "training" and now["result"]["epochs"])

    try:
        wait_until(is_training, "the first epoch", pause=0.5)
        figures.median("list 50, while training (page)", lambda _: pages.get("/cases/"))
        figures.median("open a case, while training (page)", lambda n: pages.get(f"/cases/{figures.spread(n)}/"))
        if not is_training():
            raise RuntimeError("Training ended before the pages were timed.")
    finally:
        admin.send(f"/api/v1/jobs/{job_id}/cancel/", {})
        wait_until(lambda: job()["state"] != "running", "training to stop")


def _import(figures: Figures, home: Home, corpus: Path) -> None:
    home.run("migrate")
    with _timed_command(figures, "import", home, "import_cases", str(corpus)) as output:
        if not output.startswith(f"{figures.size} added"):
            raise RuntimeError(f"The import said: {output}")


def _export(figures: Figures, home: Home, file: Path) -> None:
    with _timed_command(figures, "export", home, "export_cases", "--output", str(file)), file.open("rb") as lines:
        exported = sum(1 for _ in lines)
        file.unlink()
        if exported != figures.size:
            raise RuntimeError(f"The export has {exported} cases.")


@contextmanager
def _timed_command(figures: Figures, row: str, home: Home, *arguments: str) -> Iterator[str]:
    """The figure stands only if the block accepts the command's output."""
    process = subprocess.Popen([*home.command, *arguments], env=home.env, cwd=home.cwd, stdout=subprocess.PIPE)
    with process, figures.once(row, process.pid):
        output = process.communicate()[0].decode()
        if process.returncode:
            raise RuntimeError(f"{arguments[0]} ended with status {process.returncode}.")
    try:
        yield output
    except RuntimeError:
        del figures.values[row]
        raise


@contextmanager
def _new_home(engine: str, kept: Path) -> Iterator[Home]:
    with tempfile.TemporaryDirectory(dir=kept) as folder:
        Path(folder).chmod(0o755)  # PostgreSQL may run as another user
        with home_in(Path(folder), engine) as home:
            yield home


@contextmanager
def _serving(home: Home) -> Iterator[tuple[int, int, float]]:
    """The port, the process id and the seconds that it took to start."""
    port = free_port()
    command, log = [*home.command, "serve", "--port", str(port)], home.folder.with_name("serve.log")
    with server(command, home.env, home.cwd, log, lambda: Client(port).get("/healthz")) as (pid, seconds):
        yield port, pid, seconds
