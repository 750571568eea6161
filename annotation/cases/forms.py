"""The case list's filter form, and the forms of its bulk actions."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotation.accounts.models import User
from annotation.cases.filters import CaseFilter, select_cases
from annotation.cases.models import CaseState
from annotation.formats.writing import EXPORT_FORMATS

_FORMAT_NAMES = {"cail": "CAIL2018", "csv": "CSV", "xlsx": "Excel", "label-studio": "Label Studio"}
FORMAT_CHOICES = [(key, _FORMAT_NAMES.get(key, key)) for key in EXPORT_FORMATS]

_CHOICES = ("term", "status", "reviewer", "assignee", "batch", "split", "conflict")
_HINTS: dict[str, dict[str, Any]] = {
    "q": {"placeholder": _("Any text in the fact")},
    "charge": {"list": "charge-names", "autocomplete": "off"},
    "predicted_charge": {"list": "charge-names", "autocomplete": "off"},
    "min_confidence": {"placeholder": "0"},
    "max_confidence": {"placeholder": "1"},
}


def list_filter(parameters: QueryDict) -> CaseFilter:
    """`CaseFilter`, with the hints that a page gives."""
    chosen = CaseFilter(parameters, CaseState.objects.all())
    for name in _CHOICES:
        chosen.filters[name].extra["empty_label"] = _("Any")
    chosen.filters["sort"].extra["empty_label"] = _("Default")
    for name, attributes in _HINTS.items():
        chosen.form.fields[name].widget.attrs.update(attributes)
    return chosen


class _IdsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        one = forms.IntegerField(min_value=1, max_value=2**63 - 1)
        return [one.clean(each) for each in value or ()]


class SelectionForm(forms.Form):
    """The ticked rows, or all that the filters in the URL match. Never the latter by default."""

    scope = forms.ChoiceField(choices=[("ticked", "ticked"), ("all", "all")], widget=forms.HiddenInput)
    ids = _IdsField(required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("scope") == "ticked" and not self.cleaned_data.get("ids"):
            raise ValidationError(_("Tick some cases first, or choose all that match."))

    def selection(self, parameters: QueryDict) -> QuerySet[CaseState]:
        if self.cleaned_data["scope"] == "all":
            return select_cases(parameters)
        return CaseState.objects.filter(pk__in=self.cleaned_data["ids"])


class ExportForm(SelectionForm):
    format = forms.ChoiceField(choices=FORMAT_CHOICES)


class AssignForm(SelectionForm):
    assignee = forms.ModelChoiceField(User.objects.filter(is_active=True), label=_("Assigned to"), required=False)
