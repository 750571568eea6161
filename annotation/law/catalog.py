"""The catalog as it stands now: the packaged one with the team's edits laid over it."""

from typing import NamedTuple

from django.utils.translation import get_language

from annotation.law.models import AddedClass, ClassMerge, ElementEdit
from annotation.law.seed import SeedElementClass, load_seed
from predictor.labels import ELEMENTS
from predictor.schema import Catalog


def in_interface_language(chinese: str, english: str) -> str:
    return english if get_language() == "en" else chinese


class ElementClass(NamedTuple):
    key: str
    name_zh: str
    name_en: str
    added: bool  # by an analyst; the packaged classes are model-labelled

    @property
    def name(self) -> str:
        return in_interface_language(self.name_zh, self.name_en)


class CurrentCatalog:
    """Reads the edits once, in three queries. Make one per request or job."""

    def __init__(self) -> None:
        self.seed = load_seed()
        self._classes: dict[str, dict[str, ElementClass]] = {element: {} for element in ELEMENTS}
        rows: list[SeedElementClass | AddedClass] = [*self.seed.element_classes, *AddedClass.objects.order_by("pk")]
        for row in rows:
            added = isinstance(row, AddedClass)
            self._classes[row.element][row.key] = ElementClass(row.key, row.name_zh, row.name_en, added)
        self._merged = {(merge.element, merge.key): merge.into for merge in ClassMerge.objects.all()}
        self._edits: dict[str, dict[str, str]] = {}  # by charge name or article number
        edits = ElementEdit.objects.order_by("pk").values_list("article", "charge", "element", "after")
        for article, charge, element, after in edits:
            self._edits.setdefault(charge or article, {})[element] = after

    def classes(self, element: str) -> dict[str, ElementClass]:
        """The classes that can be chosen: all but those merged away."""
        return {key: each for key, each in self._classes[element].items() if (element, key) not in self._merged}

    def element_class(self, element: str, key: str) -> ElementClass:
        """A class as it was named, merged since or not. A bundle from elsewhere may use a key that we lack."""
        return self._classes[element].get(key) or ElementClass(key, key, key, added=False)

    def all_classes(self, element: str) -> dict[str, ElementClass]:
        """With those merged away."""
        return self._classes[element]

    def surviving_key(self, element: str, key: str) -> str:
        """What `key` reads as, after every merge."""
        while (element, key) in self._merged:
            key = self._merged[element, key]
        return key

    def is_edited(self, subject: str, element: str) -> bool:
        """Whether an analyst set this element of an article or a charge. If not, it is model-labelled."""
        return element in self._edits.get(subject, {})

    def article_elements(self, number: str) -> dict[str, str]:
        return self._resolve(self.seed.articles[number].elements | self._edits.get(number, {}))

    def charge_overrides(self, name: str) -> dict[str, str]:
        return self._resolve(self.seed.charges[name].overrides | self._edits.get(name, {}))

    def charge_elements(self, name: str) -> dict[str, str]:
        return self.article_elements(self.seed.charges[name].articles[0]) | self.charge_overrides(name)

    def for_training(self) -> Catalog:
        return {
            "element_classes": {
                element: {key: each.name_zh for key, each in self.classes(element).items()} for element in ELEMENTS
            },
            "articles": {number: found for number in self.seed.articles if (found := self.article_elements(number))},
            "charges": {
                name: {"articles": list(each.articles), "elements": self.charge_elements(name), "penalty": each.penalty}
                for name, each in self.seed.charges.items()
            },
        }

    def _resolve(self, elements: dict[str, str]) -> dict[str, str]:
        return {element: self.surviving_key(element, key) for element, key in elements.items() if key}
