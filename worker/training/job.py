"""Snapshot, train, compare with the live version, and store the new one."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

from annotation.folders import download_folder, scratch_folder, store_folder
from annotation.predictions.models import ModelVersion
from annotation.predictions.services import live_version
from predictor.bundle import BundleError
from worker.jobs.attempt import Attempt, JobError
from worker.models import Stage
from worker.training.snapshot import changes_since, write_snapshot
from worker.training.trainer import trainer_events
from worker.versions.comparison import compare
from worker.versions.services import promote, stored_version

_TRAINED = 0.96  # the share of the progress bar before the comparison


def run_training(attempt: Attempt) -> None:
    job = attempt.job
    if "version" not in job.result:
        with scratch_folder() as scratch:
            _freeze(attempt, scratch / "snapshot")
            _train(attempt, scratch)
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
    if job.parameters["promote"]:
        promote(version=ModelVersion.objects.get(pk=job.result["version"]), user=job.author, accept_risk=True)


def _freeze(attempt: Attempt, folder: Path) -> None:
    """A later attempt trains on the first one's snapshot."""
    attempt.report(Stage.SNAPSHOT, 0)
    if "snapshot" in attempt.job.result:
        download_folder(attempt.job.result["snapshot"], folder)
        return
    folder.mkdir()
    changes = changes_since(live_version())
    summary = write_snapshot(folder, attempt.check) | {"changes": changes}
    if not summary["train"]:
        raise JobError("The training split has no labelled case. Import labelled cases, or review some, first.")
    attempt.save_result(snapshot=store_folder(folder, "snapshots"), summary=summary)
    attempt.log(f"Snapshot: {summary['train']:,} training and {summary['valid']:,} validation cases.")


def _train(attempt: Attempt, scratch: Path) -> None:
    parameters = attempt.job.parameters
    arguments = [str(scratch / "snapshot"), str(scratch / "bundle"), "--recipe", parameters["recipe"]]
    arguments += ["--cache", str(settings.CACHE_DIR)]
    if parameters["epochs"]:
        arguments += ["--epochs", str(parameters["epochs"])]
    attempt.save_result(epochs=[])
    for event in trainer_events(arguments, scratch / "stderr.txt", attempt.check):
        if event["event"] == "progress":
            attempt.report(Stage(event["stage"]), event["fraction"] * _TRAINED)
        elif event.pop("event") == "epoch":
            attempt.save_result(epochs=[*attempt.job.result["epochs"], event])


def _compare_with_live(attempt: Attempt, version: ModelVersion) -> dict[str, Any]:
    def report(fraction: float) -> None:
        attempt.check()
        attempt.report(Stage.COMPARING, _TRAINED + fraction * (1 - _TRAINED))

    live = live_version()
    try:
        return compare(version, live, report) if live else {}
    except BundleError as error:
        # Training is how a team replaces a damaged live model, so it must not fail on one.
        attempt.log(f"No comparison with the live version. {error}")
        return {}
