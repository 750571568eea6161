from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.accounts.models import User
from predictor.recipes import RECIPES
from worker.jobs.services import create_job
from worker.models import Job, JobKind

MAX_EPOCHS = 200


def draft_training(*, recipe: str, epochs: int | None = None, promote: bool = False, author: User | None) -> Job:
    """With `promote`, the new version goes live whatever the comparison says."""
    if recipe not in RECIPES:
        message = _("There is no recipe named “%(name)s”. Choose one of: %(names)s.")
        raise ValidationError({"recipe": message % {"name": recipe, "names": ", ".join(RECIPES)}})
    if epochs is not None and not 1 <= epochs <= MAX_EPOCHS:
        raise ValidationError({"epochs": _("The number of epochs is between 1 and %(most)d.") % {"most": MAX_EPOCHS}})
    return create_job(
        kind=JobKind.TRAIN, parameters={"recipe": recipe, "epochs": epochs, "promote": promote}, author=author
    )
