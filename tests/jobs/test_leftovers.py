from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from annotation.cases.models import CaseState
from annotation.cases.services import delete_cases
from annotation.folders import StoredFolder, files_in, scratch_folder, store_folder
from annotation.locks import Lock, holding
from worker.jobs.leftovers import GRACE, discard_leftovers, folders_in_use
from worker.models import Job, JobKind

pytestmark = pytest.mark.django_db(transaction=True)

NO_GRACE = timedelta(0)


@pytest.fixture
def store(tmp_path):
    (tmp_path / "cases.jsonl").write_text("{}")
    return lambda: store_folder(tmp_path, "snapshots")


def test_only_old_folders_that_nothing_names_are_discarded(store, live_model):
    abandoned, waiting = store(), store()
    Job.objects.create(kind=JobKind.TRAIN, result={"snapshot": waiting})
    discard_leftovers()
    assert files_in(abandoned)
    discard_leftovers(NO_GRACE)
    assert [bool(files_in(name)) for name in (abandoned, waiting, live_model.bundle)] == [False, True, True]


def test_a_deleted_case_does_not_live_on_in_a_snapshot(store, live_model, add_cases):
    add_cases(1)
    live_model.snapshot = store()
    live_model.save()
    discard_leftovers(NO_GRACE)
    assert files_in(live_model.snapshot)
    delete_cases(selection=CaseState.objects.all(), user=None)
    discard_leftovers(NO_GRACE)
    assert (files_in(live_model.snapshot), bool(files_in(live_model.bundle))) == ([], True)

    live_model.snapshot = store()
    live_model.save()
    StoredFolder.objects.update(created_at=timezone.now() + GRACE)
    assert live_model.snapshot in folders_in_use()


def test_nothing_is_discarded_during_a_backup(store):
    def discard():
        discard_leftovers(NO_GRACE)
        connection.close()

    abandoned = store()
    with ThreadPoolExecutor() as elsewhere:
        with holding(Lock.STORAGE):
            elsewhere.submit(discard).result()
        assert files_in(abandoned)
        elsewhere.submit(discard).result()
    assert not files_in(abandoned)


def test_a_dead_process_loses_its_scratch_folder_and_a_live_one_keeps_it():
    with scratch_folder() as in_use:
        (abandoned := in_use.with_name("dead")).mkdir()
        discard_leftovers()
        assert (in_use.exists(), abandoned.exists()) == (True, False)
