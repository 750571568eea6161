"""Element classes, and the catalog's export and import."""

from django.contrib import messages
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from annotation.accounts.access import UserRequest, require_role
from annotation.accounts.models import Role
from annotation.forms import errors_as_messages, errors_on, require_valid
from annotation.law import browsing, exchange, services
from annotation.law.catalog import CurrentCatalog
from annotation.law.forms import CatalogFileForm, MergeForm, NewClassForm, class_choices
from annotation.law.models import ClassMerge, Element


def element_classes(request: UserRequest, element: str) -> HttpResponse:
    chosen = _element(element)
    form = NewClassForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with errors_on(form):
            services.add_class(element=element, author=request.user, **form.cleaned_data)
            messages.success(request, _("Added the class. You can now choose it in any article."))
            return redirect("element-classes", element)
    catalog = CurrentCatalog()
    users = browsing.users_of_classes(catalog, element)
    merges = ClassMerge.objects.filter(element=element).select_related("author").order_by("-pk")
    context = {
        "element": chosen,
        "elements": list(Element),
        "form": form,
        "merge_form": MergeForm(),
        "choices": class_choices(catalog, element),
        "classes": [
            (each, [browsing.subject(catalog, name) for name in users[key]])
            for key, each in sorted(catalog.classes(element).items(), key=lambda item: not item[1].added)
        ],
        "merges": [(each, *(catalog.element_class(element, key) for key in (each.key, each.into))) for each in merges],
    }
    return render(request, "law/classes.html", context)


@require_POST
def merge(request: UserRequest, element: str) -> HttpResponse:
    chosen, form = _element(element), MergeForm(request.POST)
    with errors_as_messages(request):
        require_valid(form)
        key, into = form.cleaned_data["key"], form.cleaned_data["into"]
        if "confirmed" not in request.POST:
            return _confirm_merge(request, chosen, key, into)
        services.merge_classes(element=element, key=key, into=into, author=request.user)
        messages.success(request, _("Merged the two classes."))
    return redirect("element-classes", element)


def catalog_file(request: UserRequest) -> HttpResponse:
    form = CatalogFileForm()
    if request.method == "POST":
        require_role(request.user, Role.ADMIN)
        form = CatalogFileForm(request.POST, request.FILES)
    if form.is_valid():
        with errors_on(form):
            document = exchange.read_catalog_file(form.cleaned_data["file"])
            changes = exchange.import_catalog(document=document, author=request.user)
            text = _("Classes added: %(classes)d. Classes merged: %(merges)d. Annotations changed: %(edits)d.")
            messages.success(request, text % changes._asdict())
            return redirect("catalog-file")
    return render(request, "law/catalog_file.html", {"form": form})


@require_safe
def export_catalog(request: UserRequest) -> HttpResponse:
    return JsonResponse(
        exchange.export_catalog(user=request.user),
        json_dumps_params={"ensure_ascii": False, "indent": 1},
        headers={"Content-Disposition": content_disposition_header(True, "element-catalog.json")},
    )


def _confirm_merge(request: UserRequest, element: Element, key: str, into: str) -> HttpResponse:
    catalog = CurrentCatalog()
    services.check_merge(catalog, element, key, into)
    articles = [number for number in catalog.seed.articles if catalog.article_elements(number).get(element) == key]
    charges = [name for name in catalog.seed.charges if catalog.charge_elements(name)[element] == key]
    context = {
        "element": element,
        "removed": catalog.element_class(element, key),
        "kept": catalog.element_class(element, into),
        "articles": len(articles),
        "charges": len(charges),
        "cases": browsing.labelled_cases(articles + charges),
    }
    return render(request, "law/merge.html", context)


def _element(name: str) -> Element:
    if name not in Element.values:
        raise Http404
    return Element(name)
