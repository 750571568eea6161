"""Logging in, and a user's own account."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from annotation.accounts import audit, services
from annotation.accounts.access import UserRequest
from annotation.accounts.forms import TokenForm
from annotation.accounts.models import Action, User
from annotation.forms import errors_on


class SetPasswordView(auth_views.PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
    success_url = reverse_lazy("home")

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        return user if isinstance(user, User) and user.is_active else None

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        form.fields["new_password1"].widget.attrs["autofocus"] = True
        return form

    def form_valid(self, form: Any) -> HttpResponse:
        audit.record(Action.ACCOUNT, form.user, password_set=form.user.username)
        return super().form_valid(form)


@sensitive_post_parameters()
def account(request: UserRequest) -> HttpResponse:
    posted = request.POST.get("form")
    password_form = PasswordChangeForm(request.user, request.POST if posted == "password" else None)
    password_form.fields["old_password"].widget.attrs.pop("autofocus")
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        audit.record(Action.ACCOUNT, request.user, password_set=request.user.username)
        messages.success(request, _("Your password has been changed."))
        return redirect("account")

    token_form, secret = TokenForm(request.POST if posted == "token" else None), None
    if token_form.is_valid():
        with errors_on(token_form):
            # Shown in this reply, since a redirect would have to store it.
            secret = services.create_token(user=request.user, name=token_form.cleaned_data["name"])[1]
            token_form = TokenForm()
    context = {
        "password_form": password_form,
        "token_form": token_form,
        "secret": secret,
        "tokens": request.user.tokens.order_by("-pk"),
    }
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: UserRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=pk)
    services.revoke_token(token=token)
    messages.success(request, _("The token “%(name)s” no longer works.") % {"name": token.name})
    return redirect("account")
