"""Generated requests against every endpoint. SCHEMATHESIS_EXAMPLES=100 makes a longer run."""

import os

import pytest
import schemathesis
from django.core.files.base import ContentFile
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.db import connection, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from annotation.accounts.services import create_token
from annotation.predictions.services import predict_cases
from tests.fiction import JUDGMENT
from worker.imports.services import draft_upload

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", "4"))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


def test_the_schema_is_valid_and_generated_without_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/predict/batch/" in (tmp_path / "schema.yaml").read_text(encoding="utf-8")


@pytest.fixture
def known_ids(admin, analyst, add_cases, live_model, api_for):
    """A real object for each kind of path, since a generated id would only ever give 404."""
    cases = add_cases(8)
    predict_cases(cases=cases, version=live_model)
    api_for(analyst).post(f"/api/v1/cases/{cases[0].pk}/reviews/", {"charges": ["抢夺"], "base_revision": 0})
    job = draft_upload(files=[ContentFile(JUDGMENT.encode(), "judgment.txt")], author=admin)
    return {
        "articles": "264",
        "cases": cases[0].pk,
        "imports": job.pk,
        "jobs": job.pk,
        "models": live_model.pk,
        "tokens": create_token(user=admin, name="spare")[0].pk,
        "users": analyst.pk,
    }


def test_no_request_gives_a_server_error_or_a_reply_outside_the_schema(admin, known_ids, subtests, monkeypatch):
    # Django closes the connection after a request, which would end the transaction that isolates each example.
    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)
    headers = {"Authorization": f"Token {create_token(user=admin, name='test')[1]}"}
    schema = schemathesis.openapi.from_wsgi("/api/schema/", WSGIHandler(), headers=headers)
    for operation in (result.ok() for result in schema.get_all_operations()):
        with subtests.test(operation.label):
            try_requests(operation, headers, known_ids.get(operation.path.split("/")[3]))


def try_requests(operation, headers, known_id):
    requests = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(requests, st.sampled_from([True, True, False]))
    def send(case, use_known_id):
        if use_known_id and case.path_parameters:
            case.path_parameters = dict.fromkeys(case.path_parameters, known_id)
        with transaction.atomic():
            case.call_and_validate(headers=headers, checks=CHECKS)
            transaction.set_rollback(True)

    send()
