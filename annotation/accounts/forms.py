from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.accounts.models import Action, Role


class TokenForm(forms.Form):
    name = forms.CharField(label=_("Name of the new token"), max_length=100)


class NewUserForm(forms.Form):
    username = forms.CharField(label=_("Username"), max_length=150)
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices)


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)
    is_active = forms.BooleanField(required=False)


class PolicyForm(forms.Form):
    percent = forms.IntegerField(label=_("Percentage of cases"), min_value=0, max_value=100)


class AuditFilterForm(forms.Form):
    action = forms.ChoiceField(label=_("Event"), choices=[("", _("All events")), *Action.choices], required=False)
