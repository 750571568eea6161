"""The public commands, each in a process of its own."""

import json
import lzma
import os
import re

import pytest

from tests.fiction import JUDGMENT, cail_line, fictional_records, write_cail
from tests.product import Home

RECORDS = fictional_records(12)


@pytest.fixture(scope="module")
def home(tmp_path_factory, tiny_bundle):
    folder = tmp_path_factory.mktemp("commands")
    home = Home(folder / "数据 home")
    home.run("import_cases", write_cail(folder / "cases.jsonl", RECORDS), "--split", "test")
    home.run("import_model", tiny_bundle, "--promote")
    return home


def test_a_refused_line_is_named_and_fails_the_command_but_the_rest_goes_in(tmp_path):
    path = tmp_path / "cases.jsonl.xz"
    path.write_bytes(lzma.compress(f"{cail_line(RECORDS[0])}not json\n{cail_line(RECORDS[1])}".encode()))
    done = Home(tmp_path / "home").run("import_cases", path, status=1)
    assert done.stdout == "2 added, 0 duplicate, 1 refused\n"
    assert "cases.jsonl.xz, line 2: " in done.stderr


def test_equal_contents_give_equal_exports(home, tmp_path):
    home.run("export_cases", "--format", "cail", "-o", tmp_path / "first.jsonl")
    other = Home(tmp_path / "home")
    other.run("import_cases", tmp_path / "first.jsonl")
    exported = other.run("export_cases", "--format", "cail").stdout
    assert exported == (tmp_path / "first.jsonl").read_text(encoding="utf-8")
    lines = [json.loads(line) for line in exported.splitlines()]
    assert [line["fact"] for line in lines] == [record.fact for record in RECORDS]
    assert lines[2]["meta"]["relevant_articles"] == ["133-1"]


def test_predict_gives_a_line_per_case_in_order(home, tmp_path):
    (tmp_path / "judgment.txt").write_text(JUDGMENT, encoding="gb18030")
    done = home.run("predict", write_cail(tmp_path / "a.jsonl", RECORDS[:4]), tmp_path / "judgment.txt", "--json")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["text"] for line in lines[:4]] == [record.fact for record in RECORDS[:4]]
    assert [line["defendant"] for line in lines[4:]] == ["赵某", "钱某"]
    assert all(len(line["term"]["probabilities"]) == 11 and len(line["elements"]) == 4 for line in lines)


def test_predict_describes_a_text_for_people(home, tiny_bundle):
    assert re.search(
        r"charge +盗窃 >?\d+%", home.run("predict", "--text", RECORDS[0].fact, "--model", tiny_bundle).stdout
    )


def test_evaluate_scores_the_stored_test_split(home):
    scores = json.loads(home.run("evaluate", "--json", "--model", "1").stdout)
    assert (scores["cases"], scores["charge"]["top1"]) == (12, 1)


def test_help_and_version_are_about_legalai_and_not_django(home):
    commands = re.findall(r"^  (\w+) +[A-Z]", home.run("--help").stdout, re.MULTILINE)
    assert ("import_cases" in commands, "startproject" in commands) == (True, False)
    assert re.fullmatch(r"LegalAI \d[\w.]+\n", home.run("--version").stdout)


def test_add_user_prints_only_the_token(home):
    assert re.fullmatch(r"[0-9a-f]{48}\n", home.run("add_user", "小林", "--role", "reviewer", "--token").stdout)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["predict"], "either files or --text"),
        (["predict", "--text", "某", "--model", "7"], "The versions are: v1 (ceen)"),
        (["predict", "--text", os.fsdecode("被告人".encode("gbk"))], "this terminal's encoding"),
        (["train", "--epochs", "0"], "between 1 and"),
        (["add_user", "a b", "--role", "admin"], "valid username"),
        (["export_cases", "-o", "missing/cases.jsonl"], "There is no folder"),
        (["import_statute", "missing.txt"], "missing.txt"),
    ],
)
def test_a_mistake_gets_its_cause(home, arguments, cause):
    done = home.run(*arguments, status=1)
    assert (done.stdout, cause in done.stderr) == ("", True)
