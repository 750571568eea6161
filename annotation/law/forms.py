from contextlib import suppress
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from annotation.formats.labels import parse_articles, parse_charges
from annotation.law.browsing import Subject
from annotation.law.catalog import CurrentCatalog
from annotation.law.models import Element
from annotation.law.seed import load_seed


def class_choices(catalog: CurrentCatalog, element: str) -> list[tuple[str, str]]:
    return sorted(((key, each.name) for key, each in catalog.classes(element).items()), key=lambda pair: pair[1])


class SearchForm(forms.Form):
    q = forms.CharField(label=_("Search"), max_length=200, required=False)
    chapter = forms.IntegerField(required=False)


class ElementsForm(forms.Form):
    """An article's four annotations, or a charge's overrides. The service checks the classes, under its lock."""

    base_revision = forms.IntegerField(min_value=0)
    charge = forms.CharField(required=False, max_length=100)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for element in Element:
            self.fields[element.value] = forms.SlugField(label=element.label, required=False, max_length=100)

    def elements(self) -> dict[str, str]:
        return {element: self.cleaned_data[element] for element in Element.values if element in self.data}


def element_selects(catalog: CurrentCatalog, subject: Subject) -> list[dict[str, Any]]:
    """What the template needs for the four selects of an `ElementsForm`."""
    inherited = catalog.article_elements(subject.article)
    selects = []
    for annotation in subject.annotations:
        element, choices = annotation.element, class_choices(catalog, annotation.element)
        if subject.charge:
            name = catalog.element_class(element, inherited[element]).name
            choices.insert(0, ("", _("As the article: %(name)s") % {"name": name}))
        elif annotation.value is None:
            choices.insert(0, ("", "–"))
        own = annotation.value if annotation.overridden or not subject.charge else None
        selects.append({"annotation": annotation, "choices": choices, "selected": own.key if own else ""})
    return selects


class _SubjectField(forms.CharField):
    """One article or charge, in any spelling that an import takes."""

    def clean(self, value: Any) -> str:
        text = super().clean(value)
        seed = load_seed()
        for parse in (parse_charges, parse_articles):
            with suppress(ValueError):
                (name,) = parse(text)
                if name in seed.articles or name in seed.charges:
                    return name
        raise ValidationError(_("“%(name)s” is not one article or charge of the catalog.") % {"name": text})


class CompareForm(forms.Form):
    a = _SubjectField(label=_("Article or charge"), max_length=100, widget=forms.TextInput({"list": "subjects"}))
    b = _SubjectField(label=_("Compare with"), max_length=100, widget=forms.TextInput({"list": "subjects"}))


class NewClassForm(forms.Form):
    name_zh = forms.CharField(label=_("Chinese name"), max_length=100)
    name_en = forms.CharField(label=_("English name"), max_length=100)


class MergeForm(forms.Form):
    key = forms.SlugField(label=_("Class to remove"), max_length=100)
    into = forms.SlugField(label=_("Class to keep"), max_length=100)


class CatalogFileForm(forms.Form):
    file = forms.FileField(label=_("Catalog file"), widget=forms.FileInput({"accept": ".json"}))
