import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection, migrations
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from annotation.accounts.models import AuditEvent, Role
from annotation.accounts.services import create_user
from annotation.cases import search
from annotation.cases.models import Case, CaseState
from annotation.cases.services import delete_batch
from annotation.folders import StoredFolder, cached_folder, files_in
from annotation.formats.records import Labels
from annotation.predictions.models import ModelVersion
from annotation.predictions.services import predict_cases
from annotation.reviews.models import Review
from annotation.reviews.services import save_review
from legalai.backup import restoring, writing
from legalai.backup.archive import MANIFEST, BackupError
from legalai.backup.restoring import restore_backup
from legalai.backup.tables import own_tables
from legalai.backup.writing import write_backup
from tests.fiction import fictional_records
from worker.models import Job, JobKind, JobState
from worker.versions.services import stored_version, verify_bundle

pytestmark = pytest.mark.django_db(transaction=True)

FRAUD = Labels(charges=("诈骗",), articles=("266",), months=9)


def all_rows():
    models = [model for model in own_tables(apps).values() if model not in (AuditEvent, StoredFolder)]
    return {model.__name__: list(model.objects.order_by("pk").values()) for model in models}


def backed_up(path):
    with path.open("wb") as stream:
        write_backup(stream)
    return path


def rewritten(path, change):
    """`change` edits the manifest and the other entries in place."""
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(entries.pop(MANIFEST))
    change(manifest, entries)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in {**entries, MANIFEST: json.dumps(manifest)}.items():
            archive.writestr(name, content)


@pytest.fixture
def cases(add_cases, analyst):
    cases = add_cases(8)
    save_review(case=cases[0], author=analyst, labels=FRAUD, base_revision=0, comment='"100%s"\n\u2028𠮷')
    return cases


@pytest.fixture
def backup(cases, tmp_path):
    return backed_up(tmp_path / "backup.zip")


def test_restore_brings_back_rows_files_and_search(cases, live_model, add_cases, tiny_bundle, tmp_path):
    predict_cases(cases=cases, version=live_model)
    rows, backup = all_rows(), backed_up(tmp_path / "backup.zip")
    delete_batch(batch=cases[0].batch, user=None)
    add_cases(fictional_records(4, seed=5))
    later = stored_version(tiny_bundle)
    later.save()
    weights = f"{live_model.bundle}/weights.safetensors"
    default_storage.delete(weights)
    default_storage.save(weights, io.BytesIO(b"damaged"))
    (cached_folder(live_model.bundle) / "weights.safetensors").write_bytes(b"damaged")

    restore_backup(backup, replace=True)

    assert all_rows() == rows
    assert CaseState.objects.filter(search.containing("翻窗进入")).count() == 2
    verify_bundle(cached_folder(live_model.bundle))
    assert files_in(later.bundle) == []


def test_ids_of_deleted_rows_are_not_used_again(cases, add_cases, tmp_path):
    undone = add_cases(fictional_records(2, seed=5))
    last_batch = undone[0].batch_id
    delete_batch(batch=undone[0].batch, user=None)
    restore_backup(backed_up(tmp_path / "backup.zip"), replace=True)
    (new,) = add_cases(fictional_records(1, seed=6))
    assert (new.pk, new.batch_id) == (undone[-1].pk + 1, last_batch + 1)


def test_others_write_during_a_backup_and_it_holds_one_moment(cases, analyst, tmp_path, monkeypatch):
    rows, dump_table = all_rows(), writing.dump_table

    def review():
        save_review(case=cases[1], author=analyst, labels=FRAUD, base_revision=0)
        connection.close()

    def dump_after_a_review(model, stream):
        if model is Case:
            with ThreadPoolExecutor() as pool:
                pool.submit(review).result()
        return dump_table(model, stream)

    monkeypatch.setattr(writing, "dump_table", dump_after_a_review)
    backup = backed_up(tmp_path / "backup.zip")
    assert Review.objects.count() == 2
    restore_backup(backup, replace=True)
    assert all_rows() == rows


def test_a_home_with_data_is_refused(backup):
    with pytest.raises(BackupError, match=r"cases: 8.*--force"):
        restore_backup(backup)


def test_a_home_that_has_only_been_started_is_not_data(tiny_bundle, tmp_path, monkeypatch):
    backup = backed_up(tmp_path / "backup.zip")
    stored_version(tiny_bundle).save()
    create_user(username="admin", role=Role.ADMIN, by=None)
    with pytest.raises(BackupError, match="model versions: 1"):
        restore_backup(backup)
    monkeypatch.setattr(restoring, "STARTER_PATH", tiny_bundle)
    restore_backup(backup)
    assert not ModelVersion.objects.exists()


def test_a_running_job_blocks_a_restore_and_is_queued_by_one(cases, tmp_path):
    job = Job.objects.create(kind=JobKind.PREDICT, state=JobState.RUNNING, heartbeat_at=timezone.now())
    backup = backed_up(tmp_path / "backup.zip")
    with pytest.raises(BackupError, match="Stop the workers"):
        restore_backup(backup, replace=True)
    job.delete()
    restore_backup(backup, replace=True)
    assert Job.objects.get().state == JobState.QUEUED


def test_a_backup_from_an_older_release_is_migrated(backup, monkeypatch):
    [latest], load_disk = MigrationLoader(None).graph.leaf_nodes("annotation"), MigrationLoader.load_disk
    later = migrations.Migration("9999_later", "annotation")
    later.dependencies = [latest]
    later.operations = [migrations.RenameField("review", "comment", "remark")]

    def load_with_a_later_migration(loader):
        load_disk(loader)
        loader.disk_migrations["annotation", later.name] = later

    monkeypatch.setattr(MigrationLoader, "load_disk", load_with_a_later_migration)
    rows = all_rows()
    MigrationExecutor(connection).migrate([("annotation", later.name)])
    try:
        restore_backup(backup, replace=True)
        with connection.cursor() as cursor:
            cursor.execute("SELECT remark FROM annotation_review")
            assert cursor.fetchall() == [(rows["Review"][0]["comment"],)]
    finally:
        MigrationExecutor(connection).migrate([latest])
    assert all_rows() == rows


def test_every_migration_can_run_inside_a_restore():
    assert [key for key, migration in MigrationLoader(None).disk_migrations.items() if not migration.atomic] == []


def drop_a_case(manifest, entries):
    entries["tables/annotation_case.jsonl"] = entries["tables/annotation_case.jsonl"].partition(b"\n")[2]


def drop_a_case_and_its_count(manifest, entries):
    drop_a_case(manifest, entries)
    manifest["tables"]["annotation_case"]["rows"] -= 1


def add_an_escaping_file(manifest, entries):
    manifest["files"].append("../secret_key")
    entries["files/../secret_key"] = b"known"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest, _: manifest.update(format=2), "newer LegalAI"),
        (lambda manifest, _: manifest["migrations"].append(["annotation", "9999_later"]), "newer LegalAI"),
        (lambda manifest, _: manifest.clear(), "damaged"),
        (lambda manifest, _: manifest["tables"].pop("annotation_review"), "annotation_review"),
        (lambda _, entries: entries.pop("tables/annotation_review.jsonl"), "annotation_review.jsonl is missing"),
        (drop_a_case, "7 rows where the manifest says 8"),
        (drop_a_case_and_its_count, "foreign key"),
        (add_an_escaping_file, "outside the storage"),
    ],
)
def test_an_unusable_backup_changes_nothing(backup, add_cases, change, message):
    add_cases(fictional_records(4, seed=5))
    rows = all_rows()
    rewritten(backup, change)
    with pytest.raises(BackupError, match=message):
        restore_backup(backup, replace=True)
    assert all_rows() == rows
    assert CaseState.objects.filter(search.containing("翻窗进入")).count() == 3


def test_a_cut_or_flipped_file_is_called_damaged(backup):
    whole = backup.read_bytes()
    with zipfile.ZipFile(backup) as archive:
        inside = archive.getinfo("tables/annotation_case.jsonl").header_offset + 200
    flipped = whole[:inside] + bytes([whole[inside] ^ 1]) + whole[inside + 1 :]
    for content in (b"", whole[: len(whole) // 2], flipped):
        backup.write_bytes(content)
        with pytest.raises(BackupError, match="damaged"):
            restore_backup(backup, replace=True)
