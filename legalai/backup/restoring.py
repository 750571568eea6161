"""Rebuilds the schema as it was at the backup, loads the rows, and migrates them: all in one transaction.

So a release opens every older backup, provided that it keeps the older migrations and that all are atomic.
"""

import hashlib
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model, QuerySet
from django.utils import timezone

from annotation.accounts import audit
from annotation.accounts.models import Action, AuditEvent, User
from annotation.cases.chunks import in_chunks
from annotation.cases.models import Case
from annotation.cases.search import index_facts, settle_index
from annotation.folders import StoredFolder, cached_folder, delete_folder, forget_cached
from annotation.locks import Lock, holding
from annotation.predictions.models import ModelVersion
from legalai.backup.archive import FILES, BackupError, Manifest, open_backup, table_entry
from legalai.backup.tables import OWN_APPS, defer_foreign_keys, drop_tables, load_table, own_tables
from predictor.bundle import STARTER_PATH, BundleError, read_manifest
from worker.jobs.leftovers import folders_in_use
from worker.models import Job, JobState, WorkerPresence


def restore_backup(path: Path, *, replace: bool = False) -> Manifest:
    with open_backup(path) as (archive, manifest), holding(Lock.STORAGE):
        if unknown := set(manifest.migrations) - MigrationLoader(None).graph.nodes.keys():
            raise BackupError(
                f"This backup is from a newer LegalAI: its database has the migration {'.'.join(min(unknown))}. "
                "Upgrade LegalAI to restore it."
            )
        _require_room(replace)
        before = folders_in_use() | set(StoredFolder.objects.values_list("name", flat=True))
        folders = {name.rpartition("/")[0] for name in manifest.files}
        # Files first: until the rows commit nothing names them, and they are discarded like any other leftover.
        _register(folders)
        for name in manifest.files:
            _restore_file(archive, name)
        with _one_transaction():
            _require_room(replace)
            _replace_database(archive, manifest)
            _register(folders)
        for folder in before - folders:
            delete_folder(folder)
        for folder in folders:
            forget_cached(folder)
    return manifest


def _require_room(replace: bool) -> None:
    if not replace and _home_has_data():
        found = ", ".join(
            f"{model._meta.verbose_name_plural}: {model.objects.count():,}" for model in (Case, User, ModelVersion)
        )
        raise BackupError(f"This home already has data ({found}). To replace all of it, add --force.")
    recently = timezone.now() - timedelta(seconds=settings.JOB_SILENCE_SECONDS)
    if job := Job.objects.filter(state=JobState.RUNNING, heartbeat_at__gt=recently).first():
        raise BackupError(f"A worker is running {job}. Stop the workers first.")


def _home_has_data() -> bool:
    """Starting the server makes no data: the starter model, and an admin who has no password yet."""
    rows: dict[type[Model], QuerySet[Model]] = {
        model: model._base_manager.all()
        for model in own_tables(apps).values()
        if model not in (AuditEvent, StoredFolder, WorkerPresence)
    }
    rows[User] = User.objects.exclude(username="admin", password__startswith="!")
    rows[ModelVersion] = ModelVersion.objects.exclude(pk=_starter_version())
    return any(each.exists() for each in rows.values())


def _starter_version() -> int:
    first = ModelVersion.objects.order_by("pk").first()
    try:
        return first.pk if first and read_manifest(cached_folder(first.bundle)) == read_manifest(STARTER_PATH) else 0
    except BundleError:
        return 0


def _register(folders: set[str]) -> None:
    StoredFolder.objects.bulk_create((StoredFolder(name=name) for name in folders), ignore_conflicts=True)


def _restore_file(archive: zipfile.ZipFile, name: str) -> None:
    """A file of that name is the same file, unless it is damaged."""
    if default_storage.exists(name):
        with default_storage.open(name) as stored, archive.open(FILES + name) as entry:
            if _digest(stored) == _digest(entry):
                return
        default_storage.delete(name)
    with archive.open(FILES + name) as entry:
        default_storage.save(name, File(entry))


def _digest(stream: Any) -> bytes:
    return hashlib.file_digest(stream, "sha256").digest()


@contextmanager
def _one_transaction() -> Iterator[None]:
    # SQLite changes a schema inside a transaction only if its foreign keys were switched off before it began.
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def _replace_database(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    drop_tables([*connection.introspection.django_table_names(), "annotation_search", "django_migrations"])
    executor = MigrationExecutor(connection)
    latest = executor.loader.graph.leaf_nodes()
    others = [node for node in latest if node[0] not in OWN_APPS]
    models = own_tables(executor.migrate([*manifest.migrations, *others]).apps)
    defer_foreign_keys()
    table = "the list of tables"
    try:
        if differing := models.keys() ^ manifest.tables.keys():
            raise KeyError(min(differing))
        for table, model in models.items():
            with archive.open(table_entry(table)) as lines:
                load_table(model, manifest.tables[table], lines)
        table = "a foreign key"
        connection.check_constraints()
    except (DataError, IntegrityError, ValidationError, KeyError, TypeError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise BackupError(f"The backup does not fit this database, at {table}: {cause}. Nothing changed.") from error
    MigrationExecutor(connection).migrate(latest)
    for cases in in_chunks(Case.objects.only("fact")):
        index_facts((case.pk, case.fact) for case in cases)
    settle_index()
    WorkerPresence.objects.all().delete()
    # The workers that ran them stayed behind.
    Job.objects.filter(state=JobState.RUNNING).update(state=JobState.QUEUED)
    audit.record(Action.SETTINGS, None, restored_backup_of=manifest.created_at)
