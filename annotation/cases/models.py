from dataclasses import fields
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.accounts.models import User
from annotation.formats.records import Labels, PenaltyKind, Span

LABEL_FIELDS = tuple(field.name for field in fields(Labels))


class Split(models.TextChoices):
    TRAIN = "train", _("Training")
    VALID = "valid", _("Validation")
    TEST = "test", _("Test")


class Status(models.TextChoices):
    UNREVIEWED = "unreviewed", _("Not reviewed")
    AWAITING_SECOND = "awaiting_second", _("Awaiting second review")
    DISPUTED = "disputed", _("Disputed")
    FLAGGED = "flagged", _("Flagged")
    REVIEWED = "reviewed", _("Reviewed")


UNSETTLED = (Status.AWAITING_SECOND, Status.DISPUTED, Status.FLAGGED)


class Batch(models.Model):
    """What one import added."""

    name = models.CharField(max_length=255)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    size = models.PositiveIntegerField(default=0)  # its cases that are still stored, so that no list has to count them

    def __str__(self) -> str:
        return self.name


class Case(models.Model):
    """A fact and the defendant it is about. It never changes."""

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="cases")
    text_key = models.CharField(max_length=32)  # shared by copies of one text
    defendant = models.CharField(max_length=200, blank=True)
    split = models.CharField(max_length=8, choices=Split)
    criminals = models.JSONField(default=list)
    case_number = models.TextField(blank=True)
    court = models.TextField(blank=True)
    decided_on = models.CharField(max_length=10, blank=True)
    note = models.TextField(blank=True)
    fact = models.TextField()
    document = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["text_key", "defendant"], name="one_case_per_defendant")]

    def __str__(self) -> str:
        return f"#{self.pk}"


class LabelColumns(models.Model):
    """`Labels`, as columns."""

    charges = models.JSONField(default=list)
    articles = models.JSONField(default=list)
    months = models.IntegerField(null=True)
    penalty_kind = models.CharField(max_length=16, blank=True)
    suspension_months = models.IntegerField(null=True)
    fine = models.BigIntegerField(null=True)
    not_guilty = models.BooleanField(default=False)
    evidence = models.JSONField(default=list)

    class Meta:
        abstract = True

    @property
    def labels(self) -> Labels:
        return Labels(
            charges=tuple(self.charges),
            articles=tuple(self.articles),
            months=self.months,
            penalty_kind=PenaltyKind(self.penalty_kind) if self.penalty_kind else None,
            suspension_months=self.suspension_months,
            fine=self.fine,
            not_guilty=self.not_guilty,
            evidence=tuple(Span(*span) for span in self.evidence),
        )

    @staticmethod
    def columns(labels: Labels) -> dict[str, Any]:
        return {name: getattr(labels, name) for name in LABEL_FIELDS} | {"penalty_kind": labels.penalty_kind or ""}


class CourtLabels(LabelColumns):
    """The labels that came with the imported file."""

    case = models.OneToOneField(Case, models.CASCADE, primary_key=True, related_name="court_labels")
    batch = models.ForeignKey(Batch, models.PROTECT, related_name="court_labels")

    def __str__(self) -> str:
        return f"court's labels for #{self.case_id}"


class CaseState(models.Model):
    """A narrow row per case, for filters, sorting and the queue. `refresh_states` derives all but the assignee."""

    case = models.OneToOneField(Case, models.CASCADE, primary_key=True, related_name="state")
    assignee = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    status = models.CharField(max_length=16, choices=Status, default=Status.UNREVIEWED)
    revision = models.PositiveIntegerField(default=0)
    # The review that counts; None while a case awaits its second review or is disputed, which keeps it blind.
    review = models.ForeignKey("annotation.Review", models.DO_NOTHING, null=True, related_name="+")
    reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    prediction = models.ForeignKey("annotation.StoredPrediction", models.DO_NOTHING, null=True, related_name="+")
    predicted_charge = models.CharField(max_length=100, blank=True)
    term_class = models.SmallIntegerField(null=True)
    confidence = models.FloatField(null=True)
    priority = models.FloatField(default=0)
    disagrees_with_court = models.BooleanField(default=False)
    disagrees_with_review = models.BooleanField(default=False)
    # Its unreviewed articles match none of its charges, or it has a `LabelDoubt` of its present revision.
    suspect = models.BooleanField(default=False)
    doubt = models.FloatField(default=0)  # orders the suspects, likeliest to be wrong first

    class Meta:
        indexes = [
            # With the assignee, counting what is left of a queue needs only this index.
            models.Index(fields=["status", "-priority", "case", "assignee"], name="state_queue"),
            models.Index(fields=["confidence", "case"], name="state_confidence"),
            models.Index(fields=["predicted_charge", "case"], name="state_predicted"),
            models.Index(fields=["term_class", "case"], name="state_term"),
            models.Index(fields=["-doubt", "case"], condition=models.Q(suspect=True), name="state_doubt"),
        ]

    def __str__(self) -> str:
        return f"#{self.case_id} {self.status}"


class CaseTag(models.Model):
    """A charge name or article number that a case is found under: its current label, else the predicted one."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="tags")
    tag = models.CharField(max_length=100)
    predicted = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tag", "case"], name="one_tag_per_case")]

    def __str__(self) -> str:
        return self.tag
