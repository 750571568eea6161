import random

import pytest
from django.core.paginator import Paginator

from annotation.cases import search
from annotation.cases.models import CaseState
from annotation.cases.services import delete_cases
from annotation.formats.records import CaseRecord

pytestmark = pytest.mark.django_db

ALPHABET = "盗窃车𠮷😀aA1 ，\"'*%_\\:&\n\u3000"


def found(query):
    ids = sorted(CaseState.objects.filter(search.containing(query)).values_list("pk", flat=True))
    pages = Paginator(search.Matches(query), 50)
    assert (pages.count, [pk for page in pages for pk in page]) == (len(ids), ids)
    return set(ids)


def test_search_finds_exactly_the_facts_that_contain_the_query(add_cases):
    rng = random.Random(7)
    cases = add_cases([CaseRecord("".join(rng.choices(ALPHABET, k=rng.randint(1, 40)))) for _ in range(120)])
    for _ in range(300):
        fact = rng.choice(cases).fact
        start = rng.randrange(len(fact))
        for query in (fact[start : start + rng.randint(1, 5)], "".join(rng.choices(ALPHABET, k=rng.randint(1, 3)))):
            assert found(query) == {case.pk for case in cases if query in case.fact}, repr(query)


def test_pairs_that_are_not_adjacent_are_no_match_even_late_in_a_long_fact(add_cases):
    apart, together = add_cases([CaseRecord("某" * 20_000 + end) for end in ("入户，户盗，盗窃", "入户盗窃")])
    assert found("入户盗窃") == {together.pk}
    assert found("窃") == {apart.pk, together.pk}


def test_a_phrase_in_nearly_every_case_is_found_as_exactly(add_cases):
    records = [CaseRecord(f"{'被告人' if number % 10 else '被告，告人'}窃车{number}辆") for number in range(130)]
    cases = add_cases(records)
    assert found("被告人") == {case.pk for number, case in enumerate(cases) if number % 10}


def test_a_deleted_case_leaves_the_index(add_cases):
    _gone, kept = add_cases([CaseRecord("甲某盗窃"), CaseRecord("乙某盗窃")])
    assert delete_cases(selection=CaseState.objects.filter(search.containing("甲某")), user=None) == 1
    assert found("盗窃") == {kept.pk}
