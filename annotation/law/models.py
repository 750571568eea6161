"""What a team adds to the packaged catalog. The package's own rows are never stored, so no upgrade overwrites these."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.accounts.models import User


class Element(models.TextChoices):
    CRIMINAL = "criminal", _("Criminal")
    TARGET = "target", _("Target")
    INTENTIONALITY = "intentionality", _("Intentionality")
    BEHAVIOR = "behavior", _("Behavior")


class AddedClass(models.Model):
    """An element class that an analyst named."""

    element = models.CharField(max_length=16, choices=Element)
    key = models.SlugField(max_length=100)
    name_zh = models.CharField(_("Chinese name"), max_length=100)
    name_en = models.CharField(_("English name"), max_length=100)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["element", "key"], name="one_class_per_key")]

    def __str__(self) -> str:
        return f"{self.element}: {self.key}"


class ClassMerge(models.Model):
    """From now on, `key` reads as `into`."""

    element = models.CharField(max_length=16, choices=Element)
    key = models.SlugField(max_length=100)
    into = models.SlugField(max_length=100)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["element", "key"], name="one_merge_per_class")]

    def __str__(self) -> str:
        return f"{self.element}: {self.key} into {self.into}"


class ElementEdit(models.Model):
    """One change to an article's annotation, or to a charge's override of it. Append-only; the latest counts."""

    article = models.CharField(max_length=8, db_index=True)
    charge = models.CharField(max_length=100, blank=True)  # blank for the article's own annotation
    element = models.CharField(max_length=16, choices=Element)
    before = models.SlugField(max_length=100, blank=True)
    after = models.SlugField(max_length=100, blank=True)  # blank makes a charge follow its article
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.charge or self.article} {self.element}: {self.after}"


class StatuteText(models.Model):
    article = models.CharField(max_length=8, primary_key=True)
    text = models.TextField()

    def __str__(self) -> str:
        return self.article
