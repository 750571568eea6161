"""The admins' pages: users, the review policy and the audit log."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.accounts import services
from annotation.accounts.access import UserRequest, role_required
from annotation.accounts.forms import AuditFilterForm, NewUserForm, PolicyForm, RoleForm
from annotation.accounts.models import AuditEvent, Role, User
from annotation.forms import errors_as_messages, errors_on, require_valid
from annotation.law.catalog import CurrentCatalog
from annotation.reviews.models import ReviewPolicy
from annotation.reviews.services import set_double_review_percent


@role_required(Role.ADMIN)
def users(request: UserRequest) -> HttpResponse:
    form = NewUserForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with errors_on(form):
            username, role = form.cleaned_data["username"], Role(form.cleaned_data["role"])
            return _show_link(request, services.create_user(username=username, role=role, by=request.user))
    return _users_page(request, form=form)


@require_POST
@role_required(Role.ADMIN)
def change_user(request: UserRequest, pk: int) -> HttpResponse:
    user, form = get_object_or_404(User, pk=pk), RoleForm(request.POST)
    with errors_as_messages(request):
        require_valid(form)
        role, is_active = Role(form.cleaned_data["role"]), form.cleaned_data["is_active"]
        services.update_user(user=user, role=role, is_active=is_active, by=request.user)
        messages.success(request, _("Saved the account of %(name)s.") % {"name": user.username})
    return redirect("home" if user == request.user and not user.is_admin else "users")


@require_POST
@role_required(Role.ADMIN)
def password_link(request: UserRequest, pk: int) -> HttpResponse:
    return _show_link(request, get_object_or_404(User, pk=pk))


@require_POST
@role_required(Role.ADMIN)
def change_policy(request: UserRequest) -> HttpResponse:
    form = PolicyForm(request.POST)
    with errors_as_messages(request):
        require_valid(form)
        set_double_review_percent(percent=form.cleaned_data["percent"], user=request.user)
        messages.success(request, _("Saved the share of cases that are reviewed twice."))
    return redirect("users")


@role_required(Role.ADMIN)
def audit_log(request: UserRequest) -> HttpResponse:
    form = AuditFilterForm(request.GET)
    events = AuditEvent.objects.select_related("user").order_by("-pk")
    if form.is_valid() and form.cleaned_data["action"]:
        events = events.filter(action=form.cleaned_data["action"])
    page = Paginator(events, 50).get_page(request.GET.get("page"))
    return render(request, "accounts/audit.html", {"form": form, "page": page, "catalog": CurrentCatalog()})


def _show_link(request: UserRequest, user: User) -> HttpResponse:
    link = request.build_absolute_uri(services.password_link(user=user, by=request.user))
    days = settings.PASSWORD_RESET_TIMEOUT // (24 * 3600)
    return _users_page(request, form=NewUserForm(), link=link, link_user=user, link_days=days)


def _users_page(request: UserRequest, **context: Any) -> HttpResponse:
    context |= {
        "users": User.objects.order_by("-is_active", "username"),
        "roles": Role.choices,
        "policy_form": PolicyForm(initial={"percent": ReviewPolicy.current().double_review_percent}),
    }
    return render(request, "accounts/users.html", context)
