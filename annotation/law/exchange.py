"""The element catalog as one JSON document, out and in again."""

import json
from collections.abc import Iterator, Mapping
from typing import IO, Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.accounts import audit
from annotation.accounts.models import Action, User
from annotation.formats.decoding import UNDECODABLE, decode
from annotation.law import services
from annotation.law.catalog import CurrentCatalog
from annotation.law.models import ElementEdit
from annotation.law.serializers import CatalogFileSerializer
from annotation.locks import Lock, hold
from predictor.labels import ELEMENTS

MAX_FILE_MB = 2  # an export is about a tenth of this


class CatalogChanges(NamedTuple):
    classes: int
    merges: int
    edits: int


def class_records(catalog: CurrentCatalog) -> list[dict[str, Any]]:
    return [
        {"element": element, **each._asdict(), "merged_into": None if survivor == key else survivor}
        for element in ELEMENTS
        for key, each in catalog.all_classes(element).items()
        for survivor in [catalog.surviving_key(element, key)]
    ]


def export_catalog(*, user: User) -> dict[str, Any]:
    audit.record(Action.EXPORT, user, format="catalog")
    catalog = CurrentCatalog()
    return {
        "element_classes": class_records(catalog),
        "articles": {number: found for number in catalog.seed.articles if (found := catalog.article_elements(number))},
        "charges": {name: catalog.charge_overrides(name) for name in catalog.seed.charges},
    }


def read_catalog_file(file: IO[bytes]) -> Any:
    data = file.read(MAX_FILE_MB * 2**20 + 1)
    if len(data) > MAX_FILE_MB * 2**20:
        raise ValidationError(_("A catalog file is at most %(size)d MB.") % {"size": MAX_FILE_MB})
    text = decode(data)
    if UNDECODABLE in text:
        raise ValidationError(_("This file is not text in UTF-8, GB18030 or UTF-16."))
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValidationError(_("This file is not JSON: %(cause)s") % {"cause": error}) from error


@transaction.atomic
def import_catalog(*, document: Any, author: User) -> CatalogChanges:
    """Make the catalog agree with an export, wholly or not at all. What the document leaves out stays as it is."""
    checked = CatalogFileSerializer(data=document)
    if not checked.is_valid():
        cause = next(_causes(checked.errors))
        raise ValidationError(_("This is not an exported catalog. %(cause)s") % {"cause": cause})
    content = checked.validated_data
    hold(Lock.CATALOG)
    changes = CatalogChanges(
        classes=_add_classes(content["element_classes"], author),
        merges=_merge_classes(content["element_classes"], author),
        edits=_edit_annotations(content["articles"], content["charges"], author),
    )
    audit.record(Action.CATALOG_EDIT, author, imported="catalog", **changes._asdict())
    return changes


def _add_classes(records: list[dict[str, Any]], author: User) -> int:
    catalog, count = CurrentCatalog(), 0
    for record in records:
        element, key, name_zh, name_en = (record[field] for field in ("element", "key", "name_zh", "name_en"))
        known = catalog.all_classes(element).get(key)
        if known is None:
            services.add_class(element=element, key=key, name_zh=name_zh, name_en=name_en, author=author)
            count += 1
        elif known.added and known.name_zh != name_zh:
            message = _("The class “%(key)s” is “%(ours)s” here, but “%(theirs)s” in the file.")
            raise ValidationError(message % {"key": key, "ours": known.name_zh, "theirs": name_zh})
    return count


def _merge_classes(records: list[dict[str, Any]], author: User) -> int:
    count = 0
    for record in records:
        if record["merged_into"]:
            catalog, element = CurrentCatalog(), record["element"]
            key, into = (catalog.surviving_key(element, record[field]) for field in ("key", "merged_into"))
            # A class that we have merged elsewhere stays there: following it would merge two that nobody chose to.
            if key == record["key"] and key != into:
                services.merge_classes(element=element, key=key, into=into, author=author)
                count += 1
    return count


def _edit_annotations(articles: dict[str, dict[str, str]], charges: dict[str, dict[str, str]], author: User) -> int:
    catalog = CurrentCatalog()

    def plan(article: str, charge: str, keys: Mapping[str, str]) -> list[ElementEdit]:
        elements = {element: catalog.surviving_key(element, keys.get(element, "")) for element in ELEMENTS}
        try:
            return services.plan_edits(catalog, article, charge, elements, author)
        except ValidationError as error:
            raise ValidationError(f"{_printable(charge or article)}: {_printable(error.messages[0])}") from error

    edits = [edit for number, keys in articles.items() for edit in plan(number, "", keys)]
    for name, keys in charges.items():
        if name not in catalog.seed.charges:
            raise ValidationError(_("The catalog has no charge “%(name)s”.") % {"name": _printable(name)})
        edits += plan(catalog.seed.charges[name].articles[0], name, keys)
    return len(ElementEdit.objects.bulk_create(edits))


def _causes(errors: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    if isinstance(errors, Mapping):
        for name, inner in errors.items():
            yield from _causes(inner, path if name == "non_field_errors" else (*path, str(name)))
    else:
        yield _printable(f"{' / '.join(path)}: {errors[0]}" if path else str(errors[0]))


def _printable(text: str) -> str:
    """A JSON key may be of any length, and hold a lone surrogate, which no reply can encode."""
    return text[:200].encode(errors="replace").decode()
