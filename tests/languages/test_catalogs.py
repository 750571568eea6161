"""When one of these fails, run `make messages`, translate what it added, and run it again."""

import gettext
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from legalai.locale import collect_causes

ROOT = collect_causes.ROOT
MESSAGES = Path("legalai/locale/zh_Hans/LC_MESSAGES")
DOMAINS = ["django", "djangojs"]
CAUSES = json.loads(collect_causes.CATALOG.read_text(encoding="utf-8"))

needs_gettext = pytest.mark.skipif(not shutil.which("xgettext"), reason="GNU gettext is not installed")


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def compiled(path):
    with path.open("rb") as stream:
        return {key: value for key, value in gettext.GNUTranslations(stream)._catalog.items() if key}


@needs_gettext
@pytest.mark.parametrize("domain", DOMAINS)
def test_every_marked_string_is_translated(domain, tmp_path):
    for folder in ("annotation", "legalai", "static", "templates", "worker"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    collect = [sys.executable, "-m", "legalai", "makemessages", "--locale", "zh_Hans", "--domain", domain]
    output(*collect, "--no-obsolete", cwd=tmp_path)
    fresh = tmp_path / MESSAGES / f"{domain}.po"
    assert "#: " in fresh.read_text(encoding="utf-8"), "No source file was read"
    for unfinished in ("--untranslated", "--only-fuzzy"):
        assert output("msgattrib", unfinished, fresh) == ""


@needs_gettext
@pytest.mark.parametrize("domain", DOMAINS)
def test_the_compiled_catalog_is_current(domain, tmp_path):
    output("msgfmt", "--check-format", "--output-file", tmp_path / "fresh.mo", ROOT / MESSAGES / f"{domain}.po")
    assert compiled(ROOT / MESSAGES / f"{domain}.mo") == compiled(tmp_path / "fresh.mo")


def test_every_cause_is_translated_with_all_its_values():
    def values(sentence):
        return sorted(re.findall(r"\{\d\}", sentence))

    assert [each for each in collect_causes.sentences() if not CAUSES.get(each)] == []
    assert [english for english, chinese in CAUSES.items() if values(english) != values(chinese)] == []
