"""The fault matrix: kill -9 each process, or fill the disk, at a seeded moment of each kind of work.

python -m benchmarks.faults ENGINE [--repeat N] [--seed N] [--without NAME...] [--model FOLDER] [--small-disk FOLDER]
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.faults_trial import ACTIVE, LABELLED_CASES, Trial, Work
from tests.fiction import fictional_records
from tests.product import Deployment, home_on
from tests.services import Server, wait_until

QUEUES = {"import": "import", "prediction": "predict", "promotion": "predict", "training": "train"}
ACTIVITIES = tuple(QUEUES)
VICTIMS = {"sqlite": ("web", "worker"), "postgresql": ("web", "worker", "redis", "postgres")}
LARGEST_SMALL_DISK = 4 * 2**30
FULL_SECONDS = 6


@dataclass
class Report:
    faults: Counter[str] = field(default_factory=Counter)  # by victim
    failed_jobs: Counter[str] = field(default_factory=Counter)  # by cause
    reviews: int = 0
    lost: int = 0
    duplicated: int = 0
    problems: list[str] = field(default_factory=list)


def matrix(engine: str) -> list[tuple[str, str]]:
    return [*((activity, victim) for activity in ACTIVITIES for victim in VICTIMS[engine]), ("training", "trainer")]


def run_faults(
    engine: str, cells: Sequence[tuple[str, str]], folder: Path, model: Path | None, seed: int, **variables: str
) -> Report:
    report = Report()
    with home_on(engine, folder / "home", LEGALAI_LOG_LEVEL="warning", **variables) as (home, servers):
        home.run("import_model", home.furnish(LABELLED_CASES, model))  # a second version, to promote
        with home.serving() as deployment, _with_log(deployment):
            trial = Trial(deployment, random.Random(seed))
            with trial.reviewing():
                trial.settle()
                for activity, victim in cells:
                    while not _round(trial, servers, activity, victim, report):
                        pass
            trial.api.post("predict/", text=fictional_records(1)[0].fact)
            report.reviews = len(trial.analyst.acknowledged)
            report.lost, report.duplicated = trial.lost_and_duplicated()
            if trial.analyst.server_errors:
                report.problems.append(f"{trial.analyst.server_errors} replies were 500: {trial.logged_errors()}")
    return report


@contextmanager
def _with_log(deployment: Deployment) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        error.add_note("".join(["The log ends with:\n", *deployment.log[-30:]]))
        raise


def _round(trial: Trial, servers: dict[str, Server], activity: str, victim: str, report: Report) -> bool:
    """False if the work ended before the fault could strike, which then does not count."""
    # A quarter strike at 0, since the first step often takes longest and reports no progress.
    home, moment = trial.home, max(0, trial.rng.uniform(-1 / 3, 1))
    last_job = home.query("SELECT max(id) FROM worker_job")[0][0]
    targets = _targets(trial, servers, victim, QUEUES[activity])  # now, since finding them takes a while
    work: Work = getattr(trial, f"start_{activity}")()

    def is_time() -> bool:
        return (work.progress() >= moment and work.is_running()) or not (work.is_running() or home.count(ACTIVE))

    wait_until(is_time, "the moment", pause=0.2 if activity == "training" else 0.02)
    if activity != "promotion":
        time.sleep(trial.rng.random() * 0.05)
    if victim in ("trainer", "postgres") or not targets:  # their processes come and go
        targets = _targets(trial, servers, victim, QUEUES[activity])
    struck = work.is_running() and (victim == "disk" or bool(targets))
    if struck and victim == "disk":
        with _full_disk(home.folder.parent):
            time.sleep(FULL_SECONDS)
    elif struck:
        _kill(targets)
    for service in (*servers.values(), trial.deployment):
        service.ensure_running()
    trial.settle()

    problems = list(work.check())
    trial.settle()
    unfinished = home.query(f"SELECT state, error FROM worker_job WHERE id > {last_job} AND state != 'succeeded'")
    for state, error in unfinished:
        report.failed_jobs[error] += 1
        if victim not in ("trainer", "disk") or state != "failed" or not error:
            problems.append(f"a job {state}: {error}")
    problems += trial.check_live_model(all_predicted=not unfinished)
    if any(counts := trial.lost_and_duplicated()):
        problems.append(f"lost and duplicated: {counts}")
    trial.undo_imports()
    report.faults[victim] += struck
    report.problems += [f"{victim} during {activity}: {problem}" for problem in problems]
    outcome = "; ".join(problems or [error for _, error in unfinished] or ["resumed" if struck else "too late"])
    print(f"{victim} at {moment:.0%} of {activity}: {outcome}", file=sys.stderr)
    return struck


def _targets(trial: Trial, servers: dict[str, Server], victim: str, queue: str) -> list[psutil.Process]:
    if victim in servers:
        return [server := psutil.Process(servers[victim].process.pid), *server.children()]
    words = {"web": ["serve", "--port"], "worker": ["--queue", queue], "trainer": ["worker.training.tethered"]}
    return trial.deployment.find(*words[victim]) if victim in words else []


def _kill(processes: list[psutil.Process]) -> None:
    def is_dead(process: psutil.Process) -> bool:
        with suppress(psutil.NoSuchProcess):
            # Until its last thread has gone, its parent cannot tell.
            return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
        return True

    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    wait_until(lambda: all(map(is_dead, processes)), "the kill")


@contextmanager
def _full_disk(folder: Path) -> Iterator[None]:
    with tempfile.TemporaryFile(dir=folder, buffering=0) as ballast:
        with suppress(OSError):
            os.posix_fallocate(ballast.fileno(), 0, max(1, shutil.disk_usage(folder).free - 2**24))
        ballast.seek(0, os.SEEK_END)
        with suppress(OSError):
            while True:
                ballast.write(bytes(2**16))
        yield


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("engine", choices=list(VICTIMS))
    parser.add_argument("--repeat", type=int, default=4, help="how often each fault strikes each kind of work")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--without", nargs="+", default=[], choices=[*ACTIVITIES, *VICTIMS["postgresql"], "trainer"])
    parser.add_argument("--model", type=Path, help="the first live model; by default it trains one")
    parser.add_argument("--small-disk", type=Path, help="fill this file system, of at most 4 GiB, and kill nothing")
    options = parser.parse_args()
    cells = matrix(options.engine)
    if options.small_disk:
        if not options.small_disk.is_mount() or shutil.disk_usage(options.small_disk).total > LARGEST_SMALL_DISK:
            parser.error("--small-disk is filled to its last byte, so it must be a mount point of at most 4 GiB.")
        cells = [(activity, "disk") for activity in ACTIVITIES]
        tempfile.tempdir = str(options.small_disk)  # PostgreSQL's data too
    cells = [cell for cell in cells if set(cell).isdisjoint(options.without)]
    with tempfile.TemporaryDirectory() as folder:
        report = run_faults(options.engine, cells * options.repeat, Path(folder), options.model, options.seed)
    print(f"{report.faults.total()} faults: {dict(report.faults)}")
    print(f"{report.reviews} reviews acknowledged, {report.lost} lost; {report.duplicated} rows duplicated")
    print(*(f"{count} jobs failed: {cause}" for cause, count in report.failed_jobs.items()), *report.problems, sep="\n")
    return int(bool(report.lost or report.duplicated or report.problems))


if __name__ == "__main__":
    sys.exit(main())
