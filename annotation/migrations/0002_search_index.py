"""The index behind `annotation.cases.search`, which each engine builds in its own way."""

from typing import Any

from django.db import migrations

STATEMENTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE annotation_search USING fts5(pairs, content='', columnsize=0, tokenize='ascii')",
        # One segment for each chunk of an import, and few rounds of merging.
        "INSERT INTO annotation_search (annotation_search, rank) VALUES ('hashsize', 33554432), ('automerge', 16)",
        "INSERT INTO annotation_search (annotation_search, rank) VALUES ('crisismerge', 64)",
    ],
    "postgresql": [
        # No foreign key: Django's flush cannot truncate a table that one unknown to it refers to.
        "CREATE TABLE annotation_search (case_id bigint PRIMARY KEY, pairs tsvector NOT NULL)",
        "CREATE INDEX annotation_search_pairs ON annotation_search USING gin (pairs)",
        # Compressing costs an import much time, and so does unpacking when a search checks its matches.
        "ALTER TABLE annotation_search ALTER pairs SET STORAGE EXTERNAL",
        "ALTER TABLE annotation_case SET (toast_tuple_target = 8160)",
    ],
}


def create_index(apps: Any, schema_editor: Any) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
