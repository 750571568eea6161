from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.cases.json_columns import FastDecoder
from annotation.cases.models import Case


class VersionStatus(models.TextChoices):
    CANDIDATE = "candidate", _("Candidate")
    LIVE = "live", _("Live")
    RETIRED = "retired", _("Retired")


class ModelVersion(models.Model):
    recipe = models.CharField(max_length=50)
    status = models.CharField(max_length=16, choices=VersionStatus, default=VersionStatus.CANDIDATE)
    bundle = models.CharField(max_length=200, unique=True)  # a folder in the file storage
    snapshot = models.CharField(max_length=200, blank=True)  # likewise; blank for the starter model
    snapshot_summary = models.JSONField(default=dict)
    scores = models.JSONField(default=dict)  # on the validation split
    epochs = models.JSONField(default=list)
    comparison = models.JSONField(default=dict)  # with the version that was live when training ended
    created_at = models.DateTimeField(auto_now_add=True)
    promoted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["status"], condition=models.Q(status="live"), name="one_live_version")
        ]

    def __str__(self) -> str:
        return f"v{self.pk} ({self.recipe})"


class StoredPrediction(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="predictions", db_index=False)
    version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="predictions")
    charge = models.CharField(max_length=100)  # the likeliest
    confidence = models.FloatField()  # its probability
    priority = models.FloatField(default=0)  # how much a review of the case would teach this version
    result = models.JSONField(decoder=FastDecoder)  # a `predictor.schema.Prediction` without its text and defendant

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "version"], name="one_prediction_per_version")]

    def __str__(self) -> str:
        return f"v{self.version_id} on #{self.case_id}"

    def chosen(self, kind: str) -> tuple[str, ...]:
        """The "charges" or "articles" that threshold filtering kept."""
        return tuple(each["label"] for each in self.result[kind] if each["chosen"])


class LabelDoubt(models.Model):
    """A model that never saw this case finds another charge likelier than the stored one."""

    case = models.OneToOneField(Case, models.CASCADE, primary_key=True, related_name="label_doubt")
    revision = models.PositiveIntegerField()  # the case's, when it was checked: any later review ends the doubt
    doubted_charge = models.CharField(max_length=100)
    likelier_charge = models.CharField(max_length=100)
    strength = models.FloatField()  # from 0 to 1; an order, not a probability

    def __str__(self) -> str:
        return f"#{self.case_id}: {self.likelier_charge} rather than {self.doubted_charge}"
