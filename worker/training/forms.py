from django import forms
from django.utils.translation import gettext_lazy as _

from predictor.recipes import DEFAULT_RECIPE
from worker.training.services import MAX_EPOCHS

# The other recipes rebuild the papers' experiments, and are for the command line.
_OFFERED = {
    "fusion": _("Fusion: the most accurate, with highlights"),
    "ceen": _("CEEN alone, with highlights"),
    "dpcnn": _("DPCNN alone: the quickest, with no highlights"),
}


class TrainingForm(forms.Form):
    recipe = forms.ChoiceField(label=_("Recipe"), choices=list(_OFFERED.items()), initial=DEFAULT_RECIPE)
    epochs = forms.IntegerField(
        label=_("Epochs"),
        min_value=1,
        max_value=MAX_EPOCHS,
        required=False,
        help_text=_("Leave it empty for the recipe’s own number."),
    )
