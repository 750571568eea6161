"""Tags and filters that many pages share."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from django import template
from django.core.paginator import Page
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from annotation.causes import translated

register = template.Library()
register.filter("translated", translated)
_url = cache(reverse)


class Link(NamedTuple):
    label: str
    url: str
    current: bool


@register.simple_tag(takes_context=True)
def main_links(context: template.Context) -> list[Link]:
    labels = {
        "home": _("Home"),
        "queue": pgettext("the page", "Review"),
        "cases": _("Cases"),
        "articles": _("Articles"),
        "predict": _("Predict"),
        "imports": pgettext("the page", "Import"),
        "models": _("Models"),
    }
    page = context["request"].resolver_match
    path = _url("queue") if page and page.url_name == "case" else context["request"].path
    urls = {_url(name): label for name, label in labels.items()}
    return [Link(label, url, path == url if url == "/" else path.startswith(url)) for url, label in urls.items()]


@register.filter
def page_numbers(page: Page[Any]) -> Iterable[int | str]:
    return page.paginator.get_elided_page_range(page.number, on_each_side=2, on_ends=1)


@register.filter
def percent(share: float | None) -> str:
    """Never rounds to 0% or 100%, which would claim that nothing or all is done."""
    if share is None:
        return "–"
    if 0 < share < 0.01:
        return "<1%"
    return f"{share if share >= 1 else min(share, 0.99):.0%}"


@register.filter
def chance(probability: float) -> str:
    """A model is never certain, although its stored probabilities are rounded."""
    return ">99%" if probability > 0.99 else percent(max(probability, 0.001))
