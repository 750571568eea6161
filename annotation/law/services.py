"""Every change to the law catalog."""

import hashlib
from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from annotation.accounts import audit
from annotation.accounts.models import Action, User
from annotation.law.catalog import CurrentCatalog
from annotation.law.models import AddedClass, ClassMerge, Element, ElementEdit, StatuteText
from annotation.locks import Lock, hold
from predictor.labels import ELEMENTS


class StaleEditError(Exception):
    """The article changed after the user's copy of it was loaded."""

    def __init__(self) -> None:
        super().__init__(_("Somebody changed this article after you opened it. Nothing was saved."))


def article_revision(number: str) -> int:
    return ElementEdit.objects.filter(article=number).count()


@transaction.atomic
def edit_elements(
    *, article: str, charge: str = "", elements: Mapping[str, str], base_revision: int, author: User
) -> list[ElementEdit]:
    """Set some of an article's annotations, or of a charge's overrides, where "" follows the article.

    `base_revision` is the `article_revision` when the author loaded the article.
    """
    hold(Lock.CATALOG)
    if article_revision(article) != base_revision:
        raise StaleEditError
    edits = plan_edits(CurrentCatalog(), article, charge, elements, author)
    if edits:
        ElementEdit.objects.bulk_create(edits)
        changes = {edit.element: edit.after for edit in edits}
        audit.record(Action.CATALOG_EDIT, author, edited=charge or article, **changes)
    return edits


def plan_edits(
    catalog: CurrentCatalog, article: str, charge: str, elements: Mapping[str, str], author: User
) -> list[ElementEdit]:
    """The unsaved edits that would change something."""
    if article not in catalog.seed.articles:
        raise ValidationError(_("The catalog has no article “%(number)s”.") % {"number": article})
    if charge and (charge not in catalog.seed.charges or catalog.seed.charges[charge].articles[0] != article):
        message = _("“%(charge)s” is not a charge whose main article is %(number)s.")
        raise ValidationError({"charge": message % {"charge": charge, "number": article}})
    for element, key in elements.items():
        if key:
            _require_class(catalog, element, key)
    before = catalog.charge_overrides(charge) if charge else catalog.article_elements(article)
    changes = {element: key for element, key in elements.items() if key != before.get(element, "")}
    if changes and not charge and not all((before | changes).get(element) for element in ELEMENTS):
        raise ValidationError(
            _("Article %(number)s needs a class for each of the four elements.") % {"number": article}
        )
    return [
        ElementEdit(
            article=article, charge=charge, element=element, before=before.get(element, ""), after=key, author=author
        )
        for element, key in changes.items()
    ]


@transaction.atomic
def add_class(*, element: str, name_zh: str, name_en: str, author: User, key: str = "") -> AddedClass:
    """`key` is for a class that comes from another team's catalog."""
    hold(Lock.CATALOG)
    for existing in CurrentCatalog().all_classes(element).values():
        if existing.name_zh == name_zh or existing.name_en.casefold() == name_en.casefold():
            message = _("This element has, or had before a merge, the class “%(zh)s” (%(en)s). Choose other names.")
            raise ValidationError(message % {"zh": existing.name_zh, "en": existing.name_en})
    # The digest keeps the key apart from any that an upgrade or another team gives a different meaning.
    key = key or f"{slugify(name_en)[:80] or 'class'}-{hashlib.blake2b(name_zh.encode(), digest_size=3).hexdigest()}"
    added = AddedClass(element=element, key=key, name_zh=name_zh, name_en=name_en, author=author)
    added.full_clean()
    added.save()
    audit.record(Action.CATALOG_EDIT, author, element=element, added_class=key)
    return added


@transaction.atomic
def merge_classes(*, element: str, key: str, into: str, author: User) -> ClassMerge:
    """From now on `key` reads as `into`, in every article and charge."""
    hold(Lock.CATALOG)
    check_merge(CurrentCatalog(), element, key, into)
    audit.record(Action.CATALOG_EDIT, author, element=element, merged_class=key, into=into)
    return ClassMerge.objects.create(element=element, key=key, into=into, author=author)


def check_merge(catalog: CurrentCatalog, element: str, key: str, into: str) -> None:
    _require_class(catalog, element, key)
    _require_class(catalog, element, into)
    if key == into:
        raise ValidationError(_("Choose two different classes to merge."))


@transaction.atomic
def store_statute(*, texts: Mapping[str, str], user: User | None) -> int:
    """Store the official text by article number. Articles that `texts` lacks keep the text that they have."""
    hold(Lock.CATALOG)
    rows = [StatuteText(article=number, text=text) for number, text in texts.items()]
    StatuteText.objects.bulk_create(rows, update_conflicts=True, unique_fields=["article"], update_fields=["text"])
    audit.record(Action.CATALOG_EDIT, user, statute_articles=len(rows))
    return len(rows)


def _require_class(catalog: CurrentCatalog, element: str, key: str) -> None:
    if key not in catalog.all_classes(element) or catalog.surviving_key(element, key) != key:
        message = _("The element “%(element)s” has no class “%(key)s”, or it has been merged into another.")
        raise ValidationError(message % {"element": Element(element).label, "key": key})
