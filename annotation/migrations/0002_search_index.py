"""The index behind `annotation.cases.search`, which each engine builds in its own way."""

from typing import Any

from django.db import migrations

STATEMENTS = {
    "sqlite": ["CREATE VIRTUAL TABLE annotation_search USING fts5(pairs, content='', columnsize=0, tokenize='ascii')"],
    "postgresql": [
        # No foreign key: Django's flush cannot truncate a table that one unknown to it refers to.
        "CREATE TABLE annotation_search (case_id bigint PRIMARY KEY, pairs tsvector NOT NULL)",
        "CREATE INDEX annotation_search_pairs ON annotation_search USING gin (pairs)",
    ],
}


def create_index(apps: Any, schema_editor: Any) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
