"""Gives every case of the home in LEGALAI_HOME a prediction: the starter model's for the first round, then copies.

A later case has the labels of its source and begins with its text, so the copies are as valid as predictions.
"""

import os

import django

from benchmarks.app_corpus import SOURCES

_COPY_PREDICTIONS = f"""
INSERT INTO annotation_storedprediction (case_id, version_id, charge, confidence, priority, result)
SELECT state.case_id, version_id, charge, source.confidence, source.priority, result
FROM annotation_casestate AS state
CROSS JOIN annotation_storedprediction AS source
WHERE source.case_id = (state.case_id - 1) % {SOURCES} + 1 AND state.case_id > {SOURCES}
"""
_COPY_STATES = f"""
UPDATE annotation_casestate AS state
SET prediction_id = (SELECT id FROM annotation_storedprediction WHERE case_id = state.case_id),
    predicted_charge = source.predicted_charge, confidence = source.confidence, priority = source.priority,
    disagrees_with_court = source.disagrees_with_court
FROM annotation_casestate AS source
WHERE source.case_id = (state.case_id - 1) % {SOURCES} + 1 AND state.case_id > {SOURCES}
"""
# A home that is not filled to the end is thrown away, so the copying needs no journal and no checks.
_BEFORE = {
    "sqlite": ["PRAGMA journal_mode=OFF", "PRAGMA foreign_keys=OFF", "PRAGMA cache_size=-500000"],
    "postgresql": ["SET session_replication_role = replica", "SET work_mem = '256MB'"],
}
_AFTER = {"sqlite": [], "postgresql": ["VACUUM ANALYZE", "CHECKPOINT"]}  # or they would run during the timings


def main() -> None:
    os.environ.update(DJANGO_SETTINGS_MODULE="legalai.settings", LEGALAI_STARTER_MODEL="true")
    django.setup()
    from django.db import connection

    from annotation.cases.chunks import in_chunks
    from annotation.cases.models import Case
    from annotation.predictions.services import NoLiveModelError, live_version, predict_cases
    from legalai.setup import prepare_home
    from worker.models import Job, JobKind

    prepare_home(migrate=True)
    if (version := live_version()) is None:
        raise NoLiveModelError
    for cases in in_chunks(Case.objects.filter(pk__lte=SOURCES)):
        predict_cases(cases=cases, version=version)
    Job.objects.filter(kind=JobKind.PREDICT).delete()
    with connection.cursor() as cursor:
        for statement in (*_BEFORE[connection.vendor], _COPY_PREDICTIONS, _COPY_STATES, *_AFTER[connection.vendor]):
            cursor.execute(statement)


if __name__ == "__main__":
    main()
