import re
from collections import Counter

import pytest

from annotation.law.seed import article_order, identical_groups, load_seed, seed_catalog
from predictor.labels import ELEMENTS

SEED = load_seed()
CHARGES = seed_catalog()["charges"]
OFFICIAL = [name for name, charge in SEED.charges.items() if charge.status == "official"]


def test_holds_every_official_and_former_charge():
    counts = Counter(charge.status for charge in SEED.charges.values())
    assert counts == {"official": 483, "former": 55, "dataset": 12}


def test_holds_the_whole_special_part_in_order():
    assert [int(number) for number in SEED.articles if "-" not in number] == list(range(102, 452))
    assert list(SEED.articles) == sorted(SEED.articles, key=article_order)
    assert {article.chapter for article in SEED.articles.values()} == {chapter.number for chapter in SEED.chapters}
    assert (SEED.articles["133-1"].chapter, article_order("133-1")) == (2, 13301)


def test_the_classes_defined_are_exactly_those_used():
    defined = [(item.element, item.key) for item in SEED.element_classes]
    used = {pair for charge in CHARGES.values() for pair in charge["elements"].items()}
    used |= {pair for article in SEED.articles.values() for pair in article.elements.items()}
    assert sorted(defined) == sorted(used)
    assert len({(item.element, item.name_zh) for item in SEED.element_classes}) == len(defined)


def test_an_article_has_four_elements_exactly_when_a_charge_belongs_to_it():
    cited = {number for charge in SEED.charges.values() for number in charge.articles}
    for number, article in SEED.articles.items():
        assert tuple(article.elements) == (ELEMENTS if number in cited else ()), number


def test_charges_are_well_formed():
    for name, charge in SEED.charges.items():
        assert not charge.overrides.items() & SEED.articles[charge.articles[0]].elements.items(), name
        assert set(charge.successors) <= set(OFFICIAL), name
        assert re.fullmatch("[a-z]+", charge.initials), name
        assert len(charge.initials) == len(re.sub("[、（）]", "", name)), name
        assert charge.penalty is None or charge.penalty["min_months"] < charge.penalty["max_months"], name


@pytest.mark.parametrize(
    ("first", "second", "element"),
    [
        ("389", "393", "criminal"),
        ("232", "233", "intentionality"),
        ("264", "266", "behavior"),
        ("193", "196", "target"),
    ],
)
def test_confusable_articles_differ_in_one_element(first, second, element):
    one, other = SEED.articles[first].elements, SEED.articles[second].elements
    assert [name for name in ELEMENTS if one[name] != other[name]] == [element]


def test_no_two_official_charges_have_the_same_elements():
    assert identical_groups({name: CHARGES[name]["elements"] for name in OFFICIAL}) == []


def test_identical_groups_finds_twins_and_skips_the_unannotated():
    theft, fraud = CHARGES["盗窃"]["elements"], CHARGES["诈骗"]["elements"]
    assert identical_groups({"a": theft, "b": fraud, "c": dict(theft), "d": {}, "e": {}}) == [["a", "c"]]


def test_a_charge_overrides_its_article():
    assert SEED.articles["115"].elements["intentionality"] == "intent"
    assert CHARGES["失火"]["elements"] == SEED.articles["115"].elements | {"intentionality": "negligence"}


@pytest.mark.parametrize(
    ("name", "penalty"),
    [
        ("危险驾驶", (0, 6, False, False)),
        ("盗窃", (0, 180, True, False)),
        ("放火", (36, 180, True, True)),  # articles 114 and 115 together
        ("失火", (0, 84, False, False)),  # the second paragraph of 115 alone
        ("受贿", (0, 180, True, True)),  # by way of 386 and 383
        ("行贿", (0, 180, True, False)),
        ("间谍", (36, 180, True, True)),  # death comes from article 113
        ("煽动分裂国家", (0, 180, False, False)),
    ],
)
def test_penalty_ranges(name, penalty):
    assert SEED.charges[name].penalty == dict(zip(("min_months", "max_months", "life", "death"), penalty, strict=True))


def test_46_charges_carry_the_death_penalty():
    assert sum(SEED.charges[name].penalty["death"] for name in OFFICIAL) == 46


@pytest.mark.parametrize(("name", "initials"), [("重婚", "ch"), ("重大责任事故", "zdzrsg"), ("单位行贿", "dwxh")])
def test_initials_use_the_right_reading(name, initials):
    assert SEED.charges[name].initials == initials


def test_changing_a_catalog_leaves_the_seed_alone():
    catalog = seed_catalog()
    catalog["articles"]["264"]["behavior"] = "robbing"
    catalog["charges"]["盗窃"]["penalty"]["death"] = True
    assert seed_catalog()["charges"]["盗窃"]["elements"]["behavior"] == "stealing"
    assert not seed_catalog()["charges"]["盗窃"]["penalty"]["death"]
