"""Words for what the audit log records."""

from django import template
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.law.models import Element

register = template.Library()

_DETAIL_NAMES = {
    "active": _("Can log in"),
    "added_class": _("Class added"),
    "cases": _("Cases"),
    "changed": _("User changed"),
    "classes": _("Classes added"),
    "created": _("User added"),
    "despite": _("Despite"),
    "double_review_percent": _("Percentage reviewed twice"),
    "edited": _("Edited"),
    "edits": _("Annotations changed"),
    "element": _("Element"),
    "format": _("Format"),
    "imported": _("Imported"),
    "into": pgettext_lazy("merged into", "Into"),
    "merged_class": _("Class merged"),
    "merges": _("Classes merged"),
    "password_link": _("Password link for"),
    "password_set": _("Password set for"),
    "role": _("Role"),
    "statute_articles": _("Articles of statute text"),
    "token_created": _("Token created"),
    "token_revoked": _("Token revoked"),
    "version": _("Version"),
    **dict(Element.choices),
}


@register.filter
def detail_name(key: str) -> str:
    return str(_DETAIL_NAMES.get(key, key))
