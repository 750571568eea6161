"""What the pages and the API read from the catalog."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from django.db.models import Count

from annotation.cases.models import CaseTag
from annotation.formats.labels import parse_articles
from annotation.law.catalog import CurrentCatalog, ElementClass
from annotation.law.models import Element, StatuteText
from annotation.law.seed import SeedCharge, identical_groups, load_seed


class Annotation(NamedTuple):
    element: Element
    value: ElementClass | None
    edited: bool
    overridden: bool


class Subject(NamedTuple):
    """An article, or one of the charges whose main article it is."""

    article: str
    charge: str
    annotations: list[Annotation]

    @property
    def name(self) -> str:
        return self.charge or self.article

    @property
    def charges(self) -> list[SeedCharge]:
        if self.charge:
            return [load_seed().charges[self.charge]]
        return [charge for charge in charges_of(self.article) if charge.status == "official"]


def subject(catalog: CurrentCatalog, name: str) -> Subject:
    """`name` is an article number or a charge."""
    charge = name if name in catalog.seed.charges else ""
    article = catalog.seed.charges[name].articles[0] if charge else name
    overrides = catalog.charge_overrides(charge) if charge else {}
    keys = catalog.article_elements(article) | overrides
    annotations = [
        Annotation(
            element,
            catalog.element_class(element, keys[element]) if element in keys else None,
            edited=catalog.is_edited(charge if element in overrides else article, element),
            overridden=element in overrides,
        )
        for element in Element
    ]
    return Subject(article, charge, annotations)


def charges_of(number: str) -> list[SeedCharge]:
    """Those that the article defines or punishes, official names first."""
    return _charges_by_article().get(number, [])


def find_articles(catalog: CurrentCatalog, query: str = "", chapter: int | None = None) -> list[str]:
    """By number, charge, pinyin initials, element class or the statute's words."""
    numbers = [number for number, each in catalog.seed.articles.items() if chapter in (None, each.chapter)]
    if not query:
        return numbers
    wanted = unicodedata.normalize("NFKC", query).casefold()
    found = set(StatuteText.objects.filter(text__contains=query).values_list("pk", flat=True))
    with suppress(ValueError):
        found.update(parse_articles(query))
    return [
        number
        for number in numbers
        if number in found or any(wanted in name.casefold() for name in _names(catalog, number))
    ]


def identical_elements(catalog: CurrentCatalog) -> dict[str, list[list[str]]]:
    """The articles, and the official charges, that the four elements cannot tell apart."""
    official = [name for name, charge in catalog.seed.charges.items() if charge.status == "official"]
    return {
        "articles": identical_groups({number: catalog.article_elements(number) for number in catalog.seed.articles}),
        "charges": identical_groups({name: catalog.charge_elements(name) for name in official}),
    }


def users_of_classes(catalog: CurrentCatalog, element: str) -> dict[str, list[str]]:
    """For each class key, the articles annotated with it and the charges that override with it."""
    users = defaultdict(list)
    for number in catalog.seed.articles:
        users[catalog.article_elements(number).get(element, "")].append(number)
    for name in catalog.seed.charges:
        users[catalog.charge_overrides(name).get(element, "")].append(name)
    return {key: users[key] for key in catalog.classes(element)}


def cases_of_article(number: str) -> int:
    """The labelled cases that an edit of the article touches: its own, and those of the charges that follow it."""
    return labelled_cases([number, *(each.name for each in charges_of(number) if each.articles[0] == number)])


def labelled_cases(tags: Collection[str]) -> int:
    """How many cases are labelled with any of these articles and charges. A prediction is no label."""
    return CaseTag.objects.filter(tag__in=tags, predicted=False).values("case_id").distinct().count()


def labelled_cases_by_tag(tags: Collection[str]) -> dict[str, int]:
    return dict(CaseTag.objects.filter(tag__in=tags, predicted=False).values_list("tag").annotate(Count("pk")))


def _names(catalog: CurrentCatalog, number: str) -> Iterable[str]:
    yield number
    for charge in charges_of(number):
        yield from (f"{charge.name}罪", charge.name_en, charge.initials)
    for element, key in catalog.article_elements(number).items():
        each = catalog.element_class(element, key)
        yield from (each.name_zh, each.name_en)


@cache
def _charges_by_article() -> dict[str, list[SeedCharge]]:
    charges = defaultdict(list)
    for charge in sorted(load_seed().charges.values(), key=lambda charge: charge.status != "official"):
        for number in charge.articles:
            charges[number].append(charge)
    return dict(charges)
