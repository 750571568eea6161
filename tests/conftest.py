import json
import os
import subprocess
import sys

import pytest
from django.db import connection
from django.test import Client
from django.utils import translation

from annotation.accounts.models import Role, User
from annotation.accounts.services import create_token
from annotation.cases.importing import store_records
from annotation.cases.models import Batch, Case
from annotation.law.seed import seed_catalog
from annotation.predictions.models import VersionStatus
from tests import services
from tests.fiction import fictional_records
from worker.training.examples import as_example
from worker.versions.services import stored_version

PASSWORD = "correct horse battery"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI a skip is a failure: {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def default_language():
    """A request leaves its language active in the thread."""
    yield
    translation.deactivate()


@pytest.fixture(autouse=True)
def empty_search_index(request):
    """Django's flush after a transactional test does not know this table."""
    marker = request.node.get_closest_marker("django_db")
    flushed = {"transactional_db", "live_server"} & set(request.fixturenames) or (
        marker and marker.kwargs.get("transaction")
    )
    if flushed:
        request.getfixturevalue("transactional_db")
    yield
    if flushed:
        sqlite = "INSERT INTO annotation_search (annotation_search) VALUES ('delete-all')"
        with connection.cursor() as cursor:
            cursor.execute(sqlite if connection.vendor == "sqlite" else "DELETE FROM annotation_search")


@pytest.fixture(scope="session")
def team_programs():
    if not services.installed():
        pytest.skip("PostgreSQL or Redis is not installed, so a team's deployment was not tried")


@pytest.fixture(params=["sqlite", "postgresql"])
def engine(request):
    """For `tests.product.home_on`."""
    if request.param == "postgresql":
        request.getfixturevalue("team_programs")
    return request.param


@pytest.fixture
def make_user(db):
    return lambda name, role=Role.ANALYST: User.objects.create_user(name, password=PASSWORD, role=role)


@pytest.fixture
def analyst(make_user):
    return make_user("analyst")


@pytest.fixture
def reviewer(make_user):
    return make_user("reviewer", Role.REVIEWER)


@pytest.fixture
def admin(make_user):
    return make_user("admin", Role.ADMIN)


@pytest.fixture
def client_for():
    """A client that is logged in, for pages."""

    def logged_in(user):
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return logged_in


@pytest.fixture
def api_for():
    """A client that sends a token, and JSON."""
    from rest_framework.test import APIClient

    def with_token(user):
        client = APIClient(headers={"Authorization": f"Token {create_token(user=user, name='test')[1]}"})
        client.default_format = "json"
        return client

    return with_token


@pytest.fixture
def add_cases(db):
    """Stores records, or that many fictional ones, and gives the new cases."""

    def add(records, split=None):
        batch = Batch.objects.create(name="fiction.jsonl")
        store_records(
            records=fictional_records(records) if isinstance(records, int) else records, batch=batch, split=split
        )
        return list(Case.objects.filter(batch=batch).order_by("pk"))

    return add


@pytest.fixture(scope="session")
def tiny_bundle(tmp_path_factory):
    """A real CEEN, trained in seconds on fictional cases."""
    folder = tmp_path_factory.mktemp("tiny")
    (folder / "catalog.json").write_text(json.dumps(seed_catalog()))
    records = enumerate(fictional_records(120, seed=99))
    lines = [json.dumps(as_example(each, case_id=n, split="train" if n < 96 else "valid")) for n, each in records]
    (folder / "cases.jsonl").write_text("\n".join(lines) + "\n")
    options = ["--recipe", "ceen", "--epochs", "6", "--set", "text.segmenter=jieba", "ceen.mixed_precision=false"]
    command = [sys.executable, "-m", "predictor", "train", folder, folder / "bundle", *options]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
    assert done.returncode == 0, done.stdout[-500:] + done.stderr[-2000:]
    return folder / "bundle"


@pytest.fixture
def live_model(db, tiny_bundle):
    """`predict_cases(cases=..., version=live_model)` gives cases its predictions."""
    version = stored_version(tiny_bundle, status=VersionStatus.LIVE)
    version.save()
    return version
