import logging
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.accounts.access import require_role
from annotation.accounts.models import Role, User
from worker.models import Job, JobKind, JobState

logger = logging.getLogger(__name__)


def create_job(*, kind: JobKind, parameters: dict[str, Any], author: User | None) -> Job:
    """A draft, for `queue_job` or for running in this process."""
    return Job.objects.create(kind=kind, state=JobState.DRAFT, parameters=parameters, author=author)


def queue_job(job: Job) -> Job:
    if Job.objects.filter(pk=job.pk, state=JobState.DRAFT).update(state=JobState.QUEUED):
        transaction.on_commit(partial(send_job, job))
    job.refresh_from_db()
    return job


def send_job(job: Job) -> None:
    from worker.celery import RUN_JOB, app  # slow to import, and most commands queue nothing

    try:
        app.send_task(RUN_JOB, args=[job.pk], queue=job.kind, ignore_result=True)
    except Exception as error:
        logger.warning("The broker did not take %s (%s). A worker will pick it up once it is back.", job, error)


def require_control(job: Job, user: User) -> None:
    if job.author_id != user.pk:
        require_role(user, Role.ADMIN)


@transaction.atomic
def cancel_job(*, job: Job, user: User) -> None:
    """A running job stops at its next step, and keeps what it has stored."""
    require_control(job, user)
    row = Job.objects.filter(pk=job.pk)
    row.filter(state__in=[JobState.DRAFT, JobState.QUEUED]).update(state=JobState.CANCELLED, finished_at=timezone.now())
    row.filter(state=JobState.RUNNING).update(cancel_requested=True)
    job.refresh_from_db()


@transaction.atomic
def resume_job(*, job: Job) -> Job:
    """A training run goes on from its last checkpoint, and a prediction job from its last stored case."""
    stopped = Job.objects.filter(pk=job.pk, state__in=[JobState.CANCELLED, JobState.FAILED, JobState.CRASHED])
    again = {"state": JobState.DRAFT, "cancel_requested": False, "error": "", "losses": 0, "finished_at": None}
    if not stopped.exclude(kind=JobKind.IMPORT).update(**again):
        raise ValidationError(_("Only a training or prediction job that was cancelled or has failed can be resumed."))
    return queue_job(job)
