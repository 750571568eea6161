"""Role checks for pages. The API's are in `annotation.api.access`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from annotation.accounts.models import Role, User

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class UserRequest(HttpRequest):
    """A request that has passed the login middleware."""

    user: User


def require_role(user: User, role: Role) -> None:
    if not user.has_role(role):
        raise PermissionDenied(_("This needs the role “%(role)s”.") % {"role": role.label})


def role_required(role: Role) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: UserRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            require_role(request.user, role)
            return view(request, *args, **kwargs)

        return cast(View, checked)

    return decorate
