from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    """Each role may do all that the roles before it may."""

    ANALYST = "analyst", _("Analyst")
    REVIEWER = "reviewer", _("Reviewer")
    ADMIN = "admin", _("Admin")


class User(AbstractUser):
    role = models.CharField(_("role"), max_length=16, choices=Role, default=Role.ANALYST)

    def has_role(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    @property
    def is_reviewer(self) -> bool:
        return self.has_role(Role.REVIEWER)

    @property
    def is_admin(self) -> bool:
        return self.has_role(Role.ADMIN)


class ApiToken(models.Model):
    """Only the token's hash is kept, so a copy of the database lets nobody in."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Action(models.TextChoices):
    LOGIN = "login", _("Login")
    FAILED_LOGIN = "failed_login", _("Failed login")
    ACCOUNT = "account", _("Account change")
    EXPORT = "export", _("Export")
    DELETION = "deletion", _("Deletion")
    CATALOG_EDIT = "catalog_edit", _("Catalog edit")
    PROMOTION = "promotion", _("Promotion")
    SETTINGS = "settings", _("Settings change")


class AuditEvent(models.Model):
    action = models.CharField(max_length=16, choices=Action)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # None on the command line
    detail = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.action
