from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.accounts.models import User


class JobKind(models.TextChoices):
    """Each kind has a queue of its own name, so that nothing waits behind training."""

    IMPORT = "import", _("Import")
    PREDICT = "predict", _("Prediction")
    TRAIN = "train", _("Training run")


class JobState(models.TextChoices):
    DRAFT = "draft", _("Not started")  # an upload whose preview nobody has confirmed
    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Running")
    SUCCEEDED = "succeeded", _("Finished")
    FAILED = "failed", _("Failed")  # for a cause that the user can act on
    CRASHED = "crashed", _("Crashed")
    CANCELLED = "cancelled", _("Cancelled")


class Stage(models.TextChoices):
    READING = "reading", _("Reading the files")
    PREDICTING = "predicting", _("Predicting")
    SNAPSHOT = "snapshot", _("Freezing the training data")
    PREPARING = "preparing", _("Preparing the text")
    VECTORS = "vectors", _("Learning word vectors")
    TRAINING = "training", _("Training the networks")
    FITTING = "fitting", _("Fitting weights and thresholds")
    COMPARING = "comparing", _("Comparing with the live model")


ACTIVE = (JobState.QUEUED, JobState.RUNNING)


class Job(models.Model):
    """This row is the truth about a job. Celery carries only its id."""

    kind = models.CharField(max_length=16, choices=JobKind)
    state = models.CharField(max_length=16, choices=JobState, default=JobState.QUEUED, db_index=True)
    parameters = models.JSONField(default=dict)
    result = models.JSONField(default=dict)  # filled in as the job runs
    stage = models.CharField(max_length=16, choices=Stage, blank=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    log = models.TextField(blank=True)
    attempt = models.PositiveSmallIntegerField(default=0)  # a write from an earlier attempt is refused
    losses = models.PositiveSmallIntegerField(default=0)  # attempts whose worker died
    cancel_requested = models.BooleanField(default=False)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def time_left(self) -> timedelta | None:
        if self.state != JobState.RUNNING or self.started_at is None or self.progress < 0.02:
            return None
        return (timezone.now() - self.started_at) * (1 - self.progress) / self.progress


class RefusedRecord(models.Model):
    job = models.ForeignKey(Job, models.CASCADE, related_name="refused")
    file = models.TextField()
    line = models.BigIntegerField(null=True)
    cause = models.TextField()

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class WorkerPresence(models.Model):
    """When some worker of a queue was last alive."""

    queue = models.CharField(max_length=16, primary_key=True, choices=JobKind)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.queue
