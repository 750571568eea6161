"""Simulated analysts work through the queue while an import and a training run go on.

python -m benchmarks.team_load ENGINE [--analysts N] [--seconds N] [--model FOLDER]
"""

import argparse
import json
import random
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import requests

from tests.fiction import cail_line, fictional_records
from tests.product import Api, Home, home_on
from tests.services import wait_until

STORED_CASES = 1000
CASES_PER_IMPORT = 10_000
THINKING_SECONDS = (1, 3)

# A token for the API and a session for the pages, without the cost of hashing thirty passwords.
_ADD_ANALYSTS = """
import json
from django.test import Client
from annotation.accounts.services import create_token, create_user
for number in range({count}):
    user, client = create_user(username=f"analyst{{number}}", role="analyst", by=None), Client()
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    print(json.dumps([user.pk, create_token(user=user, name="load")[1], client.session.session_key]))
"""


@dataclass
class Tally:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    handed_out: list[int] = field(default_factory=list)
    saved: list[tuple[int, int]] = field(default_factory=list)  # case and author


def review_until(stop: threading.Event, api: Api, user: int, tally: Tally) -> None:
    def timed(step: str, status: int, method: str, path: str, **options: Any) -> requests.Response:
        started = time.monotonic()
        reply = api.request(method, path, allow_redirects=False, **options)
        tally.seconds[step].append(time.monotonic() - started)
        if reply.status_code != status:
            raise requests.HTTPError(f"{step}: {reply.status_code}")
        return reply

    rng = random.Random(user)
    while not stop.is_set():
        try:
            case = timed("next", 200, "POST", "queue/next/").json()
            tally.handed_out.append(case["id"])
            timed("open", 200, "GET", f"/cases/{case['id']}/")
            stop.wait(rng.uniform(*THINKING_SECONDS))
            timed("save", 201, "POST", f"cases/{case['id']}/reviews/", json={"base_revision": case["revision"]})
            tally.saved.append((case["id"], user))
        except requests.RequestException as error:
            tally.errors.append(str(error))
            stop.wait(1)


def top_up(home: Home, admin: Api) -> set[str]:
    """Keeps a training run going, and an import with another behind it. Gives the kinds of job that are running."""
    jobs = home.query("SELECT kind, state FROM worker_job WHERE state IN ('queued', 'running')")
    kinds = [kind for kind, _ in jobs]
    if "train" not in kinds:
        admin.post("jobs/", recipe="fusion", epochs=100)
    for _ in range(kinds.count("import"), 2):
        admin.upload("".join(map(cail_line, fictional_records(CASES_PER_IMPORT, seed=home.count("worker_job")))))
    return {kind for kind, state in jobs if state == "running"}


def run_load(home: Home, analysts: int, seconds: float) -> bool:
    admin_token, tally, stop = home.token("admin", "admin"), Tally(), threading.Event()
    accounts = home.run("shell", "--verbosity", "0", "--command", _ADD_ANALYSTS.format(count=analysts)).stdout
    with home.serving() as deployment, ThreadPoolExecutor(analysts) as pool:
        admin = deployment.api(admin_token)
        wait_until(lambda: top_up(home, admin) >= {"import", "train"}, "the jobs to start", pause=0.5)
        working, looks = [], []
        try:
            for user, token, session in map(json.loads, accounts.splitlines()):
                api = deployment.api(token)
                api.session.cookies["legalai_session"] = session
                working.append(pool.submit(review_until, stop, api, user, tally))
            deadline = time.monotonic() + seconds
            while not stop.wait(1) and time.monotonic() < deadline:
                looks.append(top_up(home, admin))
        finally:
            stop.set()
        for each in working:
            each.result()
        troubled = home.query("SELECT kind, error, log FROM worker_job WHERE error != '' OR losses > 0")

    lost = set(tally.saved) - set(home.query("SELECT case_id, author_id FROM annotation_review"))
    twice = len(tally.handed_out) - len(set(tally.handed_out))
    print(f"{len(tally.saved)} saves, {len(lost)} lost, {twice} cases handed out twice, {len(tally.errors)} errors")
    print(f"{home.count('annotation_case') - STORED_CASES} cases imported meanwhile")
    for kind in ("import", "train", "predict"):
        print(f"{kind}: running {statistics.mean(kind in running for running in looks):.0%} of the time")
    for step, times in tally.seconds.items():
        median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"{step}: median {median:.2f} s, 95% within {p95:.2f} s, slowest {max(times):.2f} s")
    print(*Counter(tally.errors).items(), *troubled, sep="\n")
    return not (lost or twice or tally.errors or troubled)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("engine", choices=["sqlite", "postgresql"])
    parser.add_argument("--analysts", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--model", type=Path, help="the live model; by default it trains one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, home_on(options.engine, Path(folder, "home")) as (home, _):
        home.furnish(STORED_CASES, options.model)
        return int(not run_load(home, options.analysts, options.seconds))


if __name__ == "__main__":
    sys.exit(main())
