"""The case list and its bulk actions. An action's URL carries the list's filters."""

from collections.abc import Callable
from functools import cache, wraps

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from annotation.accounts.access import UserRequest, role_required
from annotation.accounts.models import Role, User
from annotation.cases import services
from annotation.cases.api import export_response
from annotation.cases.forms import FORMAT_CHOICES, AssignForm, ExportForm, SelectionForm, list_filter
from annotation.cases.models import Batch, CaseState
from annotation.cases.rows import load_rows
from annotation.forms import errors_as_messages, require_valid
from annotation.law.seed import load_seed
from annotation.reviews.services import accept_cases

PAGE_SIZE = 50
_MAIN_FILTERS = ("q", "charge", "article", "status", "sort")

States = QuerySet[CaseState]
BulkView = Callable[[UserRequest], HttpResponseBase | None]


@require_safe
def case_list(request: UserRequest) -> HttpResponse:
    chosen = list_filter(request.GET)
    ids = chosen.ordered_ids() if chosen.is_valid() else []
    page = Paginator(ids, PAGE_SIZE).get_page(request.GET.get("page"))
    more = [field for field in chosen.form if field.name not in _MAIN_FILTERS]
    context = {
        "form": chosen.form,
        "main_filters": [chosen.form[name] for name in _MAIN_FILTERS],
        "more_filters": more,
        # An empty filter is rendered once for as long as these stay the same.
        "stored_choices": hash((*User.objects.values_list("pk", "username"), *Batch.objects.values_list("pk", "name"))),
        "more_in_use": sum(bool(field.data) for field in more),
        "filtered": any(field.data for field in chosen.form),
        "page": page,
        "rows": load_rows(list(page), chosen.form.cleaned_data.get("q", "")),
        "charge_options": _charge_options(),
        "formats": FORMAT_CHOICES,
        "assignees": User.objects.filter(is_active=True).order_by("username"),
    }
    return render(request, "cases/list.html", context, status=200 if chosen.is_valid() else 400)


@cache
def _charge_options() -> str:
    return format_html_join("", '<option value="{}">', zip(load_seed().charges))


def _bulk_action(view: BulkView) -> Callable[[UserRequest], HttpResponseBase]:
    """Returns to the list, with any refusal as a message, unless the view has a reply of its own."""

    @require_POST
    @wraps(view)
    def act(request: UserRequest) -> HttpResponseBase:
        with errors_as_messages(request):
            if reply := view(request):
                return reply
        return redirect(reverse("cases", query=request.GET))

    return act


@_bulk_action
def accept(request: UserRequest) -> HttpResponse | None:
    form = SelectionForm(request.POST)
    selection = _selection(request, form)
    count = selection.count()
    if form.cleaned_data["scope"] == "all" and (page := _confirmation(request, form, count, "cases/accept.html")):
        return page
    accepted = accept_cases(selection=selection, author=request.user)
    messages.success(request, _("Cases accepted: %(count)d.") % {"count": accepted})
    if accepted < count:
        text = _("Cases left as they were: %(count)d. They are reviewed, have no charge yet, or are somebody else’s.")
        messages.warning(request, text % {"count": count - accepted})
    return None


@role_required(Role.REVIEWER)
@_bulk_action
def assign(request: UserRequest) -> None:
    form = AssignForm(request.POST)
    selection = _selection(request, form)
    assignee = form.cleaned_data["assignee"]
    count = services.assign_cases(selection=selection, assignee=assignee)
    text = _("Cases assigned to %(name)s: %(count)d.") if assignee else _("Cases now assigned to nobody: %(count)d.")
    messages.success(request, text % {"name": assignee, "count": count})


@_bulk_action
def export(request: UserRequest) -> StreamingHttpResponse:
    form = ExportForm(request.POST)
    selection = _selection(request, form)
    return export_response(selection, form.cleaned_data["format"], request.user)


@role_required(Role.ADMIN)
@_bulk_action
def delete(request: UserRequest) -> HttpResponse | None:
    form = SelectionForm(request.POST)
    selection = _selection(request, form)
    if page := _confirmation(request, form, selection.count(), "cases/delete.html"):
        return page
    count = services.delete_cases(selection=selection, user=request.user)
    messages.success(request, _("Cases deleted: %(count)d.") % {"count": count})
    return None


def _selection(request: UserRequest, form: SelectionForm) -> States:
    require_valid(form)
    return form.selection(request.GET)


def _confirmation(request: UserRequest, form: SelectionForm, count: int, template: str) -> HttpResponse | None:
    """The page that asks, until the user has confirmed just this many cases."""
    confirmed = request.POST.get("confirmed")
    if confirmed == str(count):
        return None
    return render(request, template, {"form": form, "count": count, "changed": confirmed is not None})
