from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.cases.models import Split
from annotation.formats.limits import MAX_DOCUMENT_LENGTH

FIELD_NAMES = {
    "": _("Ignore this column"),
    "fact": _("Fact"),
    "document": _("Whole judgment"),
    "defendant": _("Defendant"),
    "criminals": _("All defendants"),
    "charges": _("Charges"),
    "articles": _("Articles"),
    "term": _("Term in months"),
    "term_years": _("Term in years"),
    "life_imprisonment": _("Life imprisonment, yes or no"),
    "death_penalty": _("Death penalty, yes or no"),
    "penalty_kind": _("Kind of penalty"),
    "suspension": _("Suspension in months"),
    "suspension_years": _("Suspension in years"),
    "fine": _("Fine in yuan"),
    "fine_10k": _("Fine in 10,000 yuan"),
    "not_guilty": _("Not guilty, yes or no"),
    "evidence": _("Highlights"),
    "labels": _("Labels of any kind"),
    "case_number": _("Case number"),
    "court": _("Name of the court"),
    "decided_on": _("Date of the judgment"),
    "note": _("Import note"),
    "cause": _("Cause of action"),
    "case_type": _("Type of case"),
    "procedure": _("Trial procedure"),
    "parties": _("Parties"),
    "proceedings": _("Proceedings"),
    "reasoning": _("The court’s reasoning"),
    "verdict": _("Verdict"),
}


class PasteForm(forms.Form):
    text = forms.CharField(
        label=_("A whole judgment, or a fact"), max_length=MAX_DOCUMENT_LENGTH, widget=forms.Textarea({"rows": 6})
    )


class StartForm(forms.Form):
    """The split, and a choice of field for each column of the previewed table."""

    split = forms.ChoiceField(
        label=_("Use the new cases for"),
        required=False,
        choices=[("", _("Training, validation and test, 80/10/10")), *Split.choices],
        help_text=_("A text that is already stored keeps its split."),
    )

    def __init__(self, data: Any, recognised: Mapping[str, str]) -> None:
        super().__init__(data)
        self.recognised = recognised
        for number, (header, field) in enumerate(recognised.items()):
            self.fields[f"column{number}"] = forms.ChoiceField(
                label=header, choices=FIELD_NAMES.items(), initial=field, required=False
            )

    def column_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "split"]

    def changed_columns(self) -> dict[str, str]:
        """Only what the user changed, since the choice applies to every table in the import."""
        chosen = {str(field.label): self.cleaned_data[field.name] for field in self.column_fields()}
        return {header: field for header, field in chosen.items() if field != self.recognised[header]}
