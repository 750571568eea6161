from typing import Any

from django.contrib.auth.signals import user_logged_in, user_login_failed

from annotation.accounts.models import Action, AuditEvent, User


def record(action: Action, user: User | None, /, **detail: Any) -> None:
    """Add to the audit log. `detail` never holds case text."""
    AuditEvent.objects.create(action=action, user=user, detail=detail)


def record_logins() -> None:
    user_logged_in.connect(_record_login)
    user_login_failed.connect(_record_failed_login)


def _record_login(user: User, **_: Any) -> None:
    record(Action.LOGIN, user)


def _record_failed_login(credentials: dict[str, Any], **_: Any) -> None:
    # An unknown name is left out: it is often a password typed into the wrong box.
    record(Action.FAILED_LOGIN, User.objects.filter(username=credentials.get("username")).first())
