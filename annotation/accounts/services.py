import hashlib
import secrets

from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from annotation.accounts import audit
from annotation.accounts.models import Action, ApiToken, Role, User
from annotation.locks import Lock, hold


@transaction.atomic
def create_user(*, username: str, role: Role, by: User | None) -> User:
    """The new user has no password until she follows her `password_link`."""
    user = User(username=username, role=role)
    user.set_unusable_password()
    user.full_clean()
    user.save()
    audit.record(Action.ACCOUNT, by, created=user.username, role=role)
    return user


@transaction.atomic
def update_user(*, user: User, role: Role, is_active: bool, by: User | None) -> None:
    hold(Lock.ACCOUNTS)
    admins = list(User.objects.filter(role=Role.ADMIN, is_active=True)[:2])
    if admins == [user] and not (role == Role.ADMIN and is_active):
        raise ValidationError(_("This is the last admin. Make another user an admin first."))
    user.role, user.is_active = role, is_active
    user.save(update_fields=["role", "is_active"])
    audit.record(Action.ACCOUNT, by, changed=user.username, role=role, active=is_active)


def password_link(*, user: User, by: User | None) -> str:
    """The path of a page that sets the user's password, once."""
    audit.record(Action.ACCOUNT, by, password_link=user.username)
    encoded_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[encoded_id, default_token_generator.make_token(user)])


@transaction.atomic
def create_token(*, user: User, name: str) -> tuple[ApiToken, str]:
    """The stored token, and its secret, which cannot be read again."""
    secret = secrets.token_hex(24)
    token = ApiToken(user=user, name=name, digest=token_digest(secret))
    token.full_clean()
    token.save()
    audit.record(Action.ACCOUNT, user, token_created=name)
    return token, secret


@transaction.atomic
def revoke_token(*, token: ApiToken) -> None:
    audit.record(Action.ACCOUNT, token.user, token_revoked=token.name)
    token.delete()


def token_digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
