"""Removes the files that failed jobs, killed jobs and deleted cases leave behind. Most of them hold case text."""

from contextlib import suppress
from datetime import timedelta

from django.db.models import Max, Q
from django.utils import timezone

from annotation.accounts.models import Action, AuditEvent
from annotation.folders import StoredFolder, delete_folder, discard_abandoned_scratch
from annotation.locks import BusyError, Lock, holding
from annotation.predictions.models import ModelVersion
from worker.imports.uploads import discard_old_uploads
from worker.models import ACTIVE, Job, JobKind, JobState

# A folder is stored before the row that names it.
GRACE = timedelta(hours=1)


def folders_in_use() -> set[str]:
    # Jobs first: a training run hands its snapshot to a version before it ends.
    jobs = Job.objects.filter(state__in=[JobState.DRAFT, *ACTIVE]).values_list("parameters", "result")
    names = {name for parameters, result in jobs for name in (parameters.get("upload"), result.get("snapshot"))}
    names |= {*ModelVersion.objects.values_list("bundle", flat=True), *_snapshots_of_versions()}
    return {name for name in names if name}


def _snapshots_of_versions() -> set[str]:
    """Without those that may hold the text of a case that has been deleted since."""
    kept = StoredFolder.objects.filter(name__in=ModelVersion.objects.values("snapshot"))
    if deleted_at := AuditEvent.objects.filter(action=Action.DELETION).aggregate(last=Max("created_at"))["last"]:
        kept = kept.filter(created_at__gt=deleted_at + GRACE)  # both a deletion and a snapshot take a while
    return set(kept.values_list("name", flat=True))


def discard_leftovers(grace: timedelta = GRACE) -> None:
    discard_abandoned_scratch()
    with suppress(BusyError), holding(Lock.STORAGE, wait=False):
        discard_old_uploads()
        old = StoredFolder.objects.filter(created_at__lt=timezone.now() - grace)
        if Job.objects.filter(kind=JobKind.TRAIN, state=JobState.RUNNING).exists():
            old = old.filter(~Q(name__startswith="bundles/"))  # a new one has no version until it has been compared
        for name in set(old.values_list("name", flat=True)) - folders_in_use():
            delete_folder(name)
