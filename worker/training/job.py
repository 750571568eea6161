"""Snapshot, train, compare with the live version, and store the new one."""

import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

from annotation.folders import cached_folder, download_folder, files_in, scratch_folder, store_folder
from annotation.predictions.models import ModelVersion
from annotation.predictions.services import live_version
from predictor.bundle import BundleError
from worker.jobs.attempt import Attempt, JobError
from worker.models import Stage
from worker.training.label_check import check_labels
from worker.training.services import Mode
from worker.training.snapshot import changes_since, write_snapshot
from worker.training.trainer import run_predictor
from worker.versions.comparison import compare
from worker.versions.services import promote, stored_version

_TRAINED = {Mode.FULL: 0.96, Mode.QUICK: 0.7}  # the share of the progress bar before the comparison
_CHECKPOINT_SECONDS = 7 * 24 * 3600


def run_training(attempt: Attempt) -> None:
    job = attempt.job
    if job.parameters["mode"] == Mode.CHECK:
        check_labels(attempt)
        return
    checkpoints = _checkpoint_folder(job.pk)
    if "version" not in job.result:
        with scratch_folder() as scratch:
            _freeze(attempt, scratch / "snapshot")
            command, options = _update() if job.parameters["mode"] == Mode.QUICK else _full(attempt, checkpoints)
            arguments = [command, str(scratch / "snapshot"), str(scratch / "bundle"), *options]
            run_predictor(attempt, arguments, scratch, _TRAINED[job.parameters["mode"]])
            version = stored_version(
                scratch / "bundle",
                snapshot=job.result["snapshot"],
                snapshot_summary=job.result["summary"],
                epochs=job.result["epochs"],
            )
        version.comparison = _compare_with_live(attempt, version)
        with transaction.atomic():
            version.save()
            attempt.save_result(version=version.pk)
    shutil.rmtree(checkpoints, ignore_errors=True)
    if job.parameters["promote"]:
        promote(version=ModelVersion.objects.get(pk=job.result["version"]), user=job.author, accept_risk=True)


def _checkpoint_folder(job_id: int) -> Path:
    """Also clears away the checkpoints of runs that nobody resumed."""
    root: Path = settings.CACHE_DIR / "checkpoints"
    for folder in root.glob("*"):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - _CHECKPOINT_SECONDS:
                shutil.rmtree(folder)
    return root / str(job_id)


def _freeze(attempt: Attempt, folder: Path) -> None:
    """A later attempt trains on the first one's snapshot, for as long as that is kept."""
    attempt.report(Stage.SNAPSHOT, 0)
    if (stored := attempt.job.result.get("snapshot")) and files_in(stored):
        download_folder(stored, folder)
        return
    folder.mkdir()
    mode = attempt.job.parameters["mode"]
    summary = write_snapshot(folder, attempt.check) | {"changes": changes_since(live_version()), "mode": mode}
    if mode == Mode.FULL and not summary["train"]:
        raise JobError("The training split has no labelled case. Import labelled cases, or review some, first.")
    attempt.save_result(snapshot=store_folder(folder, "snapshots"), summary=summary, epochs=[])


def _full(attempt: Attempt, checkpoints: Path) -> tuple[str, list[str]]:
    parameters = attempt.job.parameters
    options = ["--recipe", parameters["recipe"], "--cache", str(settings.CACHE_DIR), "--checkpoints", str(checkpoints)]
    if parameters["epochs"]:
        options += ["--epochs", str(parameters["epochs"])]
    return "train", options + [f"--set={change}" for change in parameters["changes"]]


def _update() -> tuple[str, list[str]]:
    if (live := live_version()) is None:
        raise JobError("A quick update needs a live model. Start a full run.")
    return "update", ["--base", str(cached_folder(live.bundle))]


def _compare_with_live(attempt: Attempt, version: ModelVersion) -> dict[str, Any]:
    trained = _TRAINED[attempt.job.parameters["mode"]]

    def report(fraction: float) -> None:
        attempt.check()
        attempt.report(Stage.COMPARING, trained + fraction * (1 - trained))

    live = live_version()
    try:
        return compare(version, live, report) if live else {}
    except BundleError as error:
        # Training is how a team replaces a damaged live model, so it must not fail on one.
        attempt.log(f"No comparison with the live version. {error}")
        return {}
