"""The labels that one model can give, and how the catalog ties them together."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from predictor.labels import ELEMENTS
from predictor.schema import Catalog

LISTED_LABELS = 5


@dataclass(frozen=True)
class LabelSpace:
    charges: list[str]
    articles: list[str]
    catalog: Catalog

    @classmethod
    def covering(cls, charges: Iterable[str], articles: Iterable[str], catalog: Catalog) -> "LabelSpace":
        """The given labels and those that they imply, filled up from the catalog to make a full list of five."""
        space = cls(sorted(set(charges)), sorted(set(articles)), catalog)
        names, numbers = list(space.charges), list(space.articles)
        spare = iter(catalog["charges"])
        while True:
            numbers = list(dict.fromkeys([*numbers, *(a for name in names for a in space.articles_of(name)[:1])]))
            if min(len(names), len(numbers)) >= LISTED_LABELS or (name := next(spare, None)) is None:
                return cls(names, numbers, catalog)
            names = list(dict.fromkeys([*names, name]))

    @cached_property
    def charge_index(self) -> dict[str, int]:
        return {charge: index for index, charge in enumerate(self.charges)}

    @cached_property
    def article_index(self) -> dict[str, int]:
        return {article: index for index, article in enumerate(self.articles)}

    @cached_property
    def classes(self) -> dict[str, list[str]]:
        return {element: sorted(self.catalog["element_classes"][element]) for element in ELEMENTS}

    def articles_of(self, charge: str) -> list[str]:
        entry = self.catalog["charges"].get(charge)
        return entry["articles"] if entry else []

    def classes_of(self, element: str, charges: Iterable[str], articles: Iterable[str] = ()) -> list[int]:
        """From the charges, else from the articles."""
        entries = [self.catalog["charges"][c]["elements"] for c in charges if c in self.catalog["charges"]]
        entries = entries or [self.catalog["articles"][a] for a in articles if a in self.catalog["articles"]]
        known = self.classes[element]
        return sorted({known.index(entry[element]) for entry in entries if entry.get(element) in known})

    def wording(self, charge: str, element: str) -> str:
        """The Chinese name of a charge's class of one element."""
        names = self.catalog["element_classes"][element]
        return "".join(names[self.classes[element][index]] for index in self.classes_of(element, [charge]))
