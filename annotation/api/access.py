from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.authentication import TokenScheme
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from annotation.accounts.access import require_role
from annotation.accounts.models import ApiToken, Role, User
from annotation.accounts.services import token_digest


class HashedTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = ApiToken.objects.filter(digest=token_digest(key), user__is_active=True).select_related("user").first()
        if token is None:
            raise AuthenticationFailed(_("This token is unknown, or has been revoked."))
        return token.user, token


class HashedTokenScheme(TokenScheme):
    target_class = "annotation.api.access.HashedTokenAuthentication"


class HasRole(BasePermission):
    """A view may name a `read_role` and a `write_role`. Both default to analyst."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if not isinstance(request.user, User):
            return False
        needed = getattr(view, "read_role" if request.method in SAFE_METHODS else "write_role", Role.ANALYST)
        require_role(request.user, needed)
        return True


def user_of(request: Request) -> User:
    """The user of a request that has passed `HasRole`."""
    assert isinstance(request.user, User)
    return request.user
