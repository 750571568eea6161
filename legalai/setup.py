"""Brings a home up to date before a command uses it."""

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotation.predictions.models import ModelVersion
from predictor.bundle import STARTER_PATH


class HomeError(Exception):
    pass


def prepare_home(*, migrate: bool) -> None:
    """A team's database is migrated only by `serve` or `migrate`, so that a worker never changes it under others."""
    with FileLock(settings.HOME / "setup.lock"):
        executor = MigrationExecutor(connection)
        if executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys():
            raise HomeError("This database was written by a newer LegalAI. Upgrade LegalAI to use it.")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if not migrate:
                raise HomeError("The database is not up to date. Run `legalai migrate` first.")
            call_command("migrate", verbosity=0, skip_checks=True)
        if migrate and settings.INSTALL_STARTER_MODEL and STARTER_PATH.is_dir() and not ModelVersion.objects.exists():
            _install_starter_model()


def _install_starter_model() -> None:
    from worker.versions.services import promote, stored_version

    # A copy, so that an upgrade never changes the model behind stored predictions.
    version = stored_version(STARTER_PATH)
    with transaction.atomic():
        version.save()
        promote(version=version, user=None)
