"""The law catalog that ships with the product. Its element classes are model-labelled."""

import csv
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from predictor.labels import ELEMENTS
from predictor.schema import Catalog, CatalogCharge, PenaltyRange


@dataclass(frozen=True)
class SeedElementClass:
    element: str
    key: str
    name_zh: str
    name_en: str


@dataclass(frozen=True)
class SeedChapter:
    number: int
    name_zh: str
    name_en: str


@dataclass(frozen=True)
class SeedArticle:
    number: str
    chapter: int
    elements: dict[str, str]  # all four, or none where the article neither defines nor punishes a charge


@dataclass(frozen=True)
class SeedCharge:
    name: str
    articles: tuple[str, ...]  # the main article first
    status: str  # "official", "former" or "dataset"
    successors: tuple[str, ...]
    overrides: dict[str, str]  # where the charge differs from its main article
    penalty: PenaltyRange | None
    initials: str
    name_en: str


@dataclass(frozen=True)
class Seed:
    element_classes: tuple[SeedElementClass, ...]
    chapters: tuple[SeedChapter, ...]
    articles: dict[str, SeedArticle]
    charges: dict[str, SeedCharge]


def read_table(name: str) -> list[dict[str, str]]:
    with (files("annotation.law") / "data" / f"{name}.csv").open(encoding="utf-8") as table:
        return list(csv.DictReader(table))


@cache
def load_seed() -> Seed:
    """Every caller shares the result, so copy its dictionaries before changing them."""
    return Seed(
        element_classes=tuple(SeedElementClass(**row) for row in read_table("element_classes")),
        chapters=tuple(
            SeedChapter(int(row["number"]), row["name_zh"], row["name_en"]) for row in read_table("chapters")
        ),
        articles={
            row["number"]: SeedArticle(row["number"], int(row["chapter"]), _elements(row))
            for row in read_table("articles")
        },
        charges={row["name"]: _charge(row) for row in read_table("charges")},
    )


def seed_catalog() -> Catalog:
    """The seed as the predictor reads it: a fresh copy, with each charge's overrides applied."""
    seed = load_seed()
    return Catalog(
        element_classes={
            element: {item.key: item.name_zh for item in seed.element_classes if item.element == element}
            for element in ELEMENTS
        },
        articles={number: dict(article.elements) for number, article in seed.articles.items() if article.elements},
        charges={
            name: CatalogCharge(
                articles=list(charge.articles),
                elements=seed.articles[charge.articles[0]].elements | charge.overrides,
                penalty=charge.penalty.copy() if charge.penalty else None,
            )
            for name, charge in seed.charges.items()
        },
    )


def article_order(number: str) -> int:
    """A key that sorts articles as the law does: 133 gives 13300 and 133-1 gives 13301."""
    base, _, addition = number.partition("-")
    return int(base) * 100 + int(addition or 0)


def identical_groups(elements_by_name: Mapping[str, Mapping[str, str]]) -> list[list[str]]:
    """The names that the four elements cannot tell apart, in the order given. Unannotated names are left out."""
    names_by_classes: defaultdict[tuple[str | None, ...], list[str]] = defaultdict(list)
    for name, elements in elements_by_name.items():
        if elements:
            names_by_classes[tuple(elements.get(element) for element in ELEMENTS)].append(name)
    return [names for names in names_by_classes.values() if len(names) > 1]


def _elements(row: Mapping[str, str]) -> dict[str, str]:
    return {element: row[element] for element in ELEMENTS if row[element]}


def _penalty(row: Mapping[str, str]) -> PenaltyRange | None:
    if not row["max_months"]:
        return None
    return PenaltyRange(
        min_months=int(row["min_months"]),
        max_months=int(row["max_months"]),
        life=row["beyond"] in ("life", "death"),
        death=row["beyond"] == "death",
    )


def _charge(row: Mapping[str, str]) -> SeedCharge:
    return SeedCharge(
        name=row["name"],
        articles=tuple(row["articles"].split()),
        status=row["status"],
        successors=tuple(row["successors"].split()),
        overrides=_elements(row),
        penalty=_penalty(row),
        initials=row["initials"],
        name_en=row["name_en"],
    )
