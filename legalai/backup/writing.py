import io
import json
import shutil
import zipfile
from dataclasses import asdict
from typing import IO

from django.apps import apps
from django.core.files.storage import default_storage
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from annotation.accounts import audit
from annotation.accounts.models import Action
from annotation.folders import files_in
from annotation.locks import Lock, holding
from legalai.backup.archive import FILES, MANIFEST, Manifest, table_entry
from legalai.backup.tables import OWN_APPS, dump_table, frozen_database, own_tables
from worker.jobs.leftovers import folders_in_use


def write_backup(stream: IO[bytes]) -> Manifest:
    """The database must be fully migrated. A stored folder never changes, so it matches any moment's rows."""
    audit.record(Action.EXPORT, None, format="backup")
    migrations = [node for node in MigrationLoader(None).graph.leaf_nodes() if node[0] in OWN_APPS]
    created_at = timezone.now().isoformat(timespec="seconds")
    archive = zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, holding(Lock.STORAGE), frozen_database():
        files = [f"{folder}/{name}" for folder in sorted(folders_in_use()) for name in files_in(folder)]
        for name in files:
            with default_storage.open(name) as stored, archive.open(FILES + name, "w", force_zip64=True) as entry:
                shutil.copyfileobj(stored, entry)
        tables = {}
        for table, model in own_tables(apps).items():
            entry = archive.open(table_entry(table), "w", force_zip64=True)
            with io.BufferedWriter(entry, 2**20) as buffered:
                tables[table] = dump_table(model, buffered)
        manifest = Manifest(migrations, tables, files, created_at)
        archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))
    return manifest
