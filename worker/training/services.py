from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.accounts.models import User
from annotation.predictions.services import live_version
from predictor.recipes import DEFAULT_RECIPE, chosen_recipe
from predictor.settings import SettingError
from worker.jobs.services import create_job
from worker.models import Job, JobKind

MAX_EPOCHS = 200


class Mode(models.TextChoices):
    FULL = "full", _("Full run")
    QUICK = "quick", _("Quick update")
    CHECK = "check", _("Label check")


def draft_training(
    *,
    mode: str = Mode.FULL,
    recipe: str = DEFAULT_RECIPE,
    epochs: int | None = None,
    changes: Sequence[str] = (),
    promote: bool = False,
    author: User | None,
) -> Job:
    """Only a full run has a recipe, epochs and changes. With `promote`, the comparison cannot stop the new version."""
    if mode != Mode.FULL and (recipe != DEFAULT_RECIPE or epochs or changes):
        raise ValidationError({"mode": _("Only a full run takes a recipe, epochs or settings.")})
    if mode == Mode.QUICK and live_version() is None:
        raise ValidationError({"mode": _("A quick update needs a live model. Start a full run.")})
    if epochs is not None and not 1 <= epochs <= MAX_EPOCHS:
        raise ValidationError({"epochs": _("The number of epochs is between 1 and %(most)d.") % {"most": MAX_EPOCHS}})
    try:
        chosen_recipe(recipe, epochs, changes)
    except SettingError as error:
        raise ValidationError({"recipe": str(error)}) from error
    full = {"recipe": recipe, "epochs": epochs, "changes": list(changes)} if mode == Mode.FULL else {}
    return create_job(kind=JobKind.TRAIN, parameters={"mode": mode, **full, "promote": promote}, author=author)
