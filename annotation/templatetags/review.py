"""Filters for showing labels."""

from django import template

from annotation.formats.records import Labels
from annotation.law.catalog import in_interface_language
from annotation.law.models import Element
from annotation.law.seed import SeedCharge, load_seed
from annotation.workbench import marks, terms

register = template.Library()
register.filter("amount_in_words", marks.amount_in_words)
register.filter("months_in_words", terms.months_in_words)
register.filter("term_in_words", terms.term_in_words)


@register.filter
def catalog_charge(name: str) -> SeedCharge | None:
    return load_seed().charges.get(name)


@register.filter
def english_name(name: str) -> str:
    """Empty in the Chinese interface, which needs no gloss."""
    charge = load_seed().charges.get(name)
    return in_interface_language("", charge.name_en) if charge else ""


@register.filter
def quotes_from(labels: Labels, fact: str) -> list[tuple[Element, list[str]]]:
    """The highlighted words, for each element that has any."""
    quotes = {each: [fact[start:end] for element, start, end in labels.evidence if element == each] for each in Element}
    return [(element, found) for element, found in quotes.items() if found]


@register.simple_tag
def all_elements() -> list[Element]:
    return list(Element)
