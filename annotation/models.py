"""Django finds an app's models here; each subject keeps its own."""

from annotation import folders
from annotation.accounts import models as accounts
from annotation.cases import models as cases
from annotation.law import models as law
from annotation.predictions import models as predictions
from annotation.reviews import models as reviews

__all__ = ["accounts", "cases", "folders", "law", "predictions", "reviews"]
