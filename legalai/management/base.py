"""What LegalAI's commands share. Results go to standard output; progress and messages go to standard error."""

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError
from django.utils import translation

from annotation.predictions.models import ModelVersion
from annotation.predictions.services import NoLiveModelError, live_predictor, predictor_for
from legalai.setup import HomeError, prepare_home
from predictor.bundle import BundleError

if TYPE_CHECKING:
    from predictor.inference import Predictor


class HomeCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--no-color",
        "--force-color",
    }
    migrates_team_database = False

    @translation.override("en")
    def execute(self, *args: Any, **options: Any) -> Any:
        # Python keeps an argument's undecodable bytes as surrogates. A path may have them; text may not.
        if any(isinstance(value, str) and re.search("[\udc80-\udcff]", value) for value in options.values()):
            raise CommandError(f"An argument is not text in this terminal's encoding, {sys.getfilesystemencoding()}.")
        try:
            prepare_home(migrate=settings.IS_LAPTOP or self.migrates_team_database)
            return super().execute(*args, **options)
        except BrokenPipeError:
            # The reader, such as `head`, has all that it wants; keep Python from complaining as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from error
        except (HomeError, BundleError, NoLiveModelError, OSError) as error:
            raise CommandError(str(error)) from error

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)


def chosen_predictor(model: str | None) -> "Predictor":
    """`model` is a version's number or a bundle's folder; None is the live version."""
    if model is None:
        return live_predictor()
    if Path(model).is_dir():
        from predictor.inference import Predictor

        return Predictor.load(Path(model))
    number = model.removeprefix("v")
    version = ModelVersion.objects.filter(pk=int(number)).first() if number.isdecimal() else None
    if version is None:
        known = ", ".join(map(str, ModelVersion.objects.order_by("pk"))) or "none"
        raise CommandError(f"“{model}” is neither a model's folder nor a version. The versions are: {known}.")
    return predictor_for(version)


def site_url(port: int = 8000, host: str = "127.0.0.1") -> str:
    return str(settings.PUBLIC_URL or f"http://{host}:{port}")
