"""Every URL, as a stranger and as each role. A new URL needs a line in `RULES`."""

import re

import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client
from django.urls import URLResolver

from annotation.accounts.models import Role
from annotation.accounts.services import create_token
from annotation.api.errors import no_such_endpoint
from legalai.urls import urlpatterns
from worker.imports.services import draft_upload

ANYBODY, ANALYST, REVIEWER, ADMIN = range(4)
UNKNOWN = "api/v1/unknown/"  # stands for the one regular expression, which only says "not found"

# The least role that may (read, write), and its routes without their converters. Jobs are somebody else's.
RULES = {
    (ANYBODY, ANYBODY): f"healthz catalog.js language/ login/ set-password/<uidb64>/<token>/ {UNKNOWN}",
    (ANALYST, ANALYST): """
        / logout/ account/ account/tokens/<pk>/revoke/ api/schema/ api/docs/ predict/ queue/ queue/progress/
        articles/ articles/<number>/ articles/compare/ articles/identical/ articles/confusions/
        articles/classes/<element>/ articles/classes/<element>/merge/ articles/catalog/export/
        cases/ cases/law/ cases/accept/ cases/export/ cases/<pk>/ cases/<pk>/similar/ cases/<pk>/report/
        imports/ imports/samples/ imports/<id>/refused/ jobs/<id>/ models/<id>/
        api/v1/tokens/ api/v1/tokens/<pk>/ api/v1/predict/ api/v1/predict/batch/ api/v1/queue/next/
        api/v1/articles/ api/v1/articles/<number>/ api/v1/articles/<number>/edits/ api/v1/charges/
        api/v1/element-classes/ api/v1/element-classes/merges/ api/v1/catalog/identical/
        api/v1/cases/ api/v1/cases/export/ api/v1/cases/accept/ api/v1/cases/<pk>/reviews/ api/v1/cases/<pk>/flag/
        api/v1/cases/<pk>/revert/ api/v1/cases/<pk>/skip/ api/v1/cases/<pk>/claim/ api/v1/cases/<pk>/similar/
        api/v1/imports/ api/v1/imports/samples/ api/v1/imports/<id>/refused/ api/v1/jobs/<id>/
        api/v1/models/ api/v1/models/<id>/ api/v1/overview/
    """,
    (REVIEWER, REVIEWER): "cases/assign/ api/v1/cases/assign/",
    (ANALYST, ADMIN): """
        articles/catalog/ models/
        api/v1/catalog/ api/v1/cases/<id>/ api/v1/jobs/ api/v1/policy/ api/v1/users/ api/v1/users/<pk>/
    """,
    (ADMIN, ADMIN): """
        metrics audit/ users/ users/policy/ users/<pk>/ users/<pk>/password-link/ cases/delete/
        imports/<id>/preview/ imports/<id>/undo/ jobs/<id>/cancel/ jobs/<id>/resume/ models/<id>/promote/
        api/v1/jobs/<id>/resume/
        api/v1/audit/ api/v1/users/<pk>/password-link/ api/v1/cases/delete/ api/v1/jobs/<id>/cancel/
        api/v1/imports/<id>/preview/ api/v1/imports/<id>/start/ api/v1/imports/<id>/undo/ api/v1/models/<id>/promote/
    """,
}
RULE_OF = {route: roles for roles, routes in RULES.items() for route in routes.split()}


def endpoints(patterns=urlpatterns, prefix=""):
    """Each route, with the methods to try."""
    for pattern in patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(pattern.pattern))
        if isinstance(pattern, URLResolver):
            yield from endpoints(pattern.url_patterns, route)
        elif api_view := getattr(pattern.callback, "cls", None):
            yield route, [name for name in ("get", "post", "put", "patch", "delete") if hasattr(api_view, name)]
        elif pattern.callback is no_such_endpoint:
            yield UNKNOWN, ["get"]
        else:
            yield route or "/", ["get", "post"]


@pytest.fixture
def ask(add_cases, live_model, make_user):
    """Sends a request about objects that exist, and takes back whatever it changed."""
    owner = make_user("owner", Role.ADMIN)
    job = draft_upload(files=[ContentFile(b"{}", name="fiction.jsonl")], author=owner)
    token, _ = create_token(user=owner, name="hers")
    ids = {"cases": add_cases(1)[0], "users": owner, "tokens": token, "jobs": job, "imports": job, "models": live_model}
    words = {"number": "264", "element": "target", "uidb64": "MQ", "token": "expired"}

    def send(client, method, route):
        path = re.sub(r"([\w-]+)/<(?:pk|id)>", lambda found: f"{found[1]}/{ids[found[1]].pk}", route)
        path = "/" + re.sub(r"<(\w+)>", lambda found: words[found[1]], path).lstrip("/")
        with transaction.atomic():
            reply = client.generic(method.upper(), path)
            transaction.set_rollback(True)
        return reply

    return send


def is_refusal(reply):
    return reply.status_code in (401, 403) or reply.get("Location", "").startswith("/login/?next=")


def test_every_url_has_a_rule_and_every_rule_a_url():
    assert {route for route, _ in endpoints()} == set(RULE_OF)


def test_each_role_reaches_exactly_what_its_rule_says(ask, client_for, analyst, reviewer, admin):
    wrong = []
    for route, methods in endpoints():
        for method in methods:
            clients = [Client(), *map(client_for, (analyst, reviewer, admin))]
            replies = [ask(client, method, route) for client in clients]
            needed = RULE_OF[route][method != "get"]
            for role, reply in enumerate(replies):
                if replies[ADMIN].status_code == 405:
                    right = is_refusal(reply) or reply.status_code == 405
                else:
                    right = is_refusal(reply) == (role < needed) and reply.status_code < 500
                if not right or "default-src 'self'" not in reply["Content-Security-Policy"]:
                    wrong.append(f"{method} {route} gave {reply.status_code} to role {role}")
    assert wrong == []


def test_another_site_can_write_nothing_with_an_admins_cookie(ask, client_for, admin):
    client = Client(enforce_csrf_checks=True)
    client.cookies = client_for(admin).cookies
    writes = [(method, route) for route, methods in endpoints() for method in methods if method != "get"]
    assert {ask(client, method, route).status_code for method, route in writes} == {403}
