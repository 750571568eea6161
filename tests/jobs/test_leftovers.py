from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection

from annotation.folders import files_in, scratch_folder, store_folder
from annotation.locks import Lock, holding
from worker.jobs.leftovers import discard_leftovers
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
