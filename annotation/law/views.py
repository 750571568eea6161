"""Browsing, editing and comparing articles."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from annotation.accounts.access import UserRequest
from annotation.forms import errors_as_messages, require_valid
from annotation.law import browsing, services
from annotation.law.catalog import CurrentCatalog
from annotation.law.forms import CompareForm, ElementsForm, SearchForm, element_selects
from annotation.law.models import Element, ElementEdit, StatuteText
from annotation.law.seed import load_seed
from annotation.predictions.models import ModelVersion, VersionStatus


@require_safe
def article_list(request: UserRequest) -> HttpResponse:
    catalog, form = CurrentCatalog(), SearchForm(request.GET)
    numbers = []
    if form.is_valid():
        numbers = browsing.find_articles(catalog, form.cleaned_data["q"], form.cleaned_data["chapter"])
    page = Paginator(numbers, 50).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "chapters": catalog.seed.chapters,
        "elements": list(Element),
        "page": page,
        "subjects": [browsing.subject(catalog, number) for number in page],
    }
    return render(request, "law/articles.html", context)


def article(request: UserRequest, number: str) -> HttpResponse:
    if number not in load_seed().articles:
        raise Http404
    if request.method != "POST":
        return render(request, "law/article.html", _article_context(request, number))
    form = ElementsForm(request.POST)
    with errors_as_messages(request):
        require_valid(form)
        try:
            _save(request, number, form)
        except services.StaleEditError as error:
            catalog = CurrentCatalog()
            chosen = [(Element(name), catalog.element_class(name, key)) for name, key in form.elements().items() if key]
            context = _article_context(request, number) | {"stale": error, "chosen": chosen}
            return render(request, "law/article.html", context, status=409)
    return redirect("article", number)


@require_safe
def compare(request: UserRequest) -> HttpResponse:
    catalog, asked = CurrentCatalog(), "a" in request.GET and "b" in request.GET
    form = CompareForm(request.GET if asked else None, initial=request.GET.dict())
    context: dict[str, Any] = {"form": form, "charges": catalog.seed.charges.values()}
    if form.is_valid():
        one, other = pair = [browsing.subject(catalog, form.cleaned_data[side]) for side in "ab"]
        texts = StatuteText.objects.in_bulk([one.article, other.article])
        context |= {
            "pair": pair,
            "rows": list(zip(one.annotations, other.annotations, strict=True)),
            "texts": [texts.get(each.article) for each in pair] if texts else [],
        }
    return render(request, "law/compare.html", context)


@require_safe
def identical(request: UserRequest) -> HttpResponse:
    catalog = CurrentCatalog()
    context = {
        kind: [[browsing.subject(catalog, name) for name in group] for group in groups]
        for kind, groups in browsing.identical_elements(catalog).items()
    }
    return render(request, "law/identical.html", context)


@require_safe
def confusions(request: UserRequest) -> HttpResponse:
    catalog = CurrentCatalog()
    live = ModelVersion.objects.filter(status=VersionStatus.LIVE).first()
    rows = []
    for pair in live.scores.get("confusions", []) if live else []:
        if pair["gold"] in catalog.seed.charges and pair["predicted"] in catalog.seed.charges:
            gold, predicted = (browsing.subject(catalog, pair[side]) for side in ("gold", "predicted"))
            sides = zip(gold.annotations, predicted.annotations, strict=True)
            differing = [one.element for one, other in sides if one.value != other.value]
            rows.append({"gold": gold, "predicted": predicted, "cases": pair["cases"], "differing": differing})
    return render(request, "law/confusions.html", {"live": live, "rows": rows})


def _save(request: UserRequest, number: str, form: ElementsForm) -> None:
    edits = services.edit_elements(
        article=number,
        charge=form.cleaned_data["charge"],
        elements=form.elements(),
        base_revision=form.cleaned_data["base_revision"],
        author=request.user,
    )
    if edits:
        messages.success(request, _("Saved. The next training will use these annotations."))
    else:
        messages.info(request, _("You changed nothing, so nothing was saved."))


def _article_context(request: UserRequest, number: str) -> dict[str, Any]:
    # Read before the catalog: an edit that lands in between then makes this page stale, rather than unseen.
    history = list(ElementEdit.objects.filter(article=number).select_related("author").order_by("-pk"))
    catalog = CurrentCatalog()
    own = browsing.subject(catalog, number)
    charges = browsing.charges_of(number)
    counts = browsing.labelled_cases_by_tag([charge.name for charge in charges])
    numbers = list(catalog.seed.articles)
    position = numbers.index(number)
    rows = []
    for charge in charges:
        subject = browsing.subject(catalog, charge.name)
        editing = request.GET.get("charge") == charge.name and subject.article == number
        selects = element_selects(catalog, subject) if editing else None
        rows.append({"charge": charge, "subject": subject, "cases": counts.get(charge.name, 0), "selects": selects})
    return {
        "subject": own,
        "chapter": next(each for each in catalog.seed.chapters if each.number == catalog.seed.articles[number].chapter),
        "previous": numbers[position - 1] if position else None,
        "next": numbers[position + 1] if position + 1 < len(numbers) else None,
        "statute": StatuteText.objects.filter(pk=number).first(),
        "selects": element_selects(catalog, own),
        "cases": browsing.cases_of_article(number),
        "charges": rows,
        "twins": next((group for group in browsing.identical_elements(catalog)["articles"] if number in group), []),
        "revision": len(history),
        "history": [
            (edit, *(catalog.element_class(edit.element, key).name for key in (edit.before, edit.after)))
            for edit in history
        ],
    }
