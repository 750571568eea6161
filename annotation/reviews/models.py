from django.core.validators import MaxValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.accounts.models import User
from annotation.cases.models import Case, LabelColumns
from annotation.predictions.models import StoredPrediction


class ReviewKind(models.TextChoices):
    REVIEW = "review", _("Review")
    FIRST = "first", _("First of two reviews")
    SECOND = "second", _("Second, blind review")
    SETTLEMENT = "settlement", _("Settlement")
    FLAG = "flag", _("Flag")
    REVERT = "revert", _("Revert")


class Review(LabelColumns):
    """One entry in a case's history. Append-only. A flag or a revert carries no labels."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="reviews", db_index=False)
    revision = models.PositiveIntegerField()
    kind = models.CharField(max_length=16, choices=ReviewKind)
    author = models.ForeignKey(User, models.PROTECT, related_name="reviews")
    comment = models.TextField(blank=True)
    unstated = models.JSONField(default=list)  # elements of which the text says nothing, as opposed to unmarked ones
    restores = models.PositiveIntegerField(null=True)  # the revision that a revert returns to; 0 is "not reviewed"
    prediction = models.ForeignKey(StoredPrediction, models.RESTRICT, null=True, related_name="+")
    accepted = models.BooleanField(null=True)  # whether her charges are that prediction's
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["case_id", "revision"]
        constraints = [models.UniqueConstraint(fields=["case", "revision"], name="one_review_per_revision")]

    def __str__(self) -> str:
        return f"#{self.case_id} r{self.revision}"

    @property
    def has_labels(self) -> bool:
        return self.kind not in (ReviewKind.FLAG, ReviewKind.REVERT)


class Claim(models.Model):
    """The queue has handed this case to this user, until the claim expires."""

    case = models.OneToOneField(Case, models.CASCADE, primary_key=True, related_name="claim")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"#{self.case_id} held by user {self.user_id}"


class Skip(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "case"], name="one_skip_per_user")]

    def __str__(self) -> str:
        return f"#{self.case_id} skipped by user {self.user_id}"


class ReviewPolicy(models.Model):
    """The team's one row of settings."""

    double_review_percent = models.PositiveSmallIntegerField(
        _("Share of cases that get a second, blind review (%)"), default=0, validators=[MaxValueValidator(100)]
    )

    def __str__(self) -> str:
        return f"{self.double_review_percent}% reviewed twice"

    @classmethod
    def current(cls) -> "ReviewPolicy":
        return cls.objects.first() or cls(pk=1)
