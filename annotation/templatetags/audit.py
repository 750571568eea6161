"""Words for what the audit log records."""

from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.accounts.models import AuditEvent, Role
from annotation.law.catalog import CurrentCatalog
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
    "restored_backup_of": _("Restored the backup of"),
    "role": _("Role"),
    "statute_articles": _("Articles of statute text"),
    "token_created": _("Token created"),
    "token_revoked": _("Token revoked"),
    "version": _("Version"),
    **dict(Element.choices),
}
_WHOLES = {"catalog": _("Element catalog"), "backup": _("Backup")}
_VALUE_NAMES: dict[str, Mapping[Any, object]] = {
    "active": {True: _("Yes"), False: _("No")},
    "element": dict(Element.choices),
    "format": _WHOLES,
    "imported": _WHOLES,
    "role": dict(Role.choices),
}


@register.filter
def details(event: AuditEvent, catalog: CurrentCatalog) -> list[tuple[object, object]]:
    """Each detail's name and value."""

    def in_words(key: str, value: Any) -> object:
        if key in Element.values:
            return catalog.element_class(key, value).name or _("As the article")
        if key in ("added_class", "merged_class", "into"):
            return catalog.element_class(event.detail["element"], value).name
        if key == "despite":
            return _(value)
        return _VALUE_NAMES[key].get(value, value) if key in _VALUE_NAMES else value

    return [(_DETAIL_NAMES.get(key, key), in_words(key, value)) for key, value in event.detail.items()]
