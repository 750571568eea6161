import re

import pytest
from django.test import Client
from django.views.defaults import server_error

from annotation.accounts.models import Action, AuditEvent, Role, User
from annotation.accounts.services import create_user, password_link
from tests.conftest import PASSWORD

NEW_PASSWORD = "plum blossom ledger"


def log_in(client, name, password, **more):
    return client.post("/login/", {"username": name, "password": password, **more})


def test_login_returns_to_the_page_asked_for_but_never_to_another_site(analyst):
    assert Client().get("/cases/?q=x").url == "/login/?next=/cases/%3Fq%3Dx"
    assert log_in(Client(), "analyst", PASSWORD, next="/cases/?q=x").url == "/cases/?q=x"
    assert log_in(Client(), "analyst", PASSWORD, next="https://example.invalid/").url == "/"


def test_five_failures_lock_out_even_the_right_password(client, analyst):
    for _ in range(5):
        log_in(client, "analyst", "wrong")
    reply = log_in(client, "analyst", PASSWORD)
    assert reply.status_code == 429
    assert "accounts/locked.html" in [template.name for template in reply.templates]
    assert client.get("/").status_code == 302


def test_logout_ends_the_session(analyst, client_for):
    client = client_for(analyst)
    assert client.post("/logout/").url == "/login/"
    assert client.get("/").status_code == 302


def test_a_password_link_logs_her_in_and_works_once(client, db):
    user = create_user(username="李娜", role=Role.ANALYST, by=None)
    link = password_link(user=user, by=None)
    client.post(client.get(link).url, {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD})
    assert client.get("/").status_code == 200
    assert User.objects.get().check_password(NEW_PASSWORD)
    assert not Client().get(link).context["validlink"]


def test_a_deactivated_users_link_does_not_work(client, analyst):
    link = password_link(user=analyst, by=None)
    User.objects.update(is_active=False)
    assert not client.get(link).context["validlink"]


@pytest.mark.parametrize(("old", "changed"), [(PASSWORD, True), ("wrong", False)])
def test_changing_the_password_needs_the_old_one_and_ends_other_sessions(analyst, client_for, old, changed):
    here, elsewhere = client_for(analyst), client_for(analyst)
    fields = {"form": "password", "old_password": old, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    here.post("/account/", fields)
    assert User.objects.get().check_password(NEW_PASSWORD) == changed
    assert here.get("/account/").status_code == 200
    assert elsewhere.get("/account/").status_code == (302 if changed else 200)
    assert AuditEvent.objects.filter(action=Action.ACCOUNT).exists() == changed


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(analyst, admin, client_for):
    client = client_for(analyst)
    secret = re.search(r'id="secret">(\w+)<', client.post("/account/", {"form": "token", "name": "script"}).text)[1]
    script = Client(headers={"Authorization": f"Token {secret}"})
    assert secret not in client.get("/account/").text
    revoke = f"/account/tokens/{analyst.tokens.get().pk}/revoke/"
    assert client_for(admin).post(revoke).status_code == 404
    assert script.get("/api/v1/tokens/").status_code == 200
    client.post(revoke)
    assert script.get("/api/v1/tokens/").status_code == 401


def test_error_pages_use_the_products_frame(analyst, client_for):
    client = client_for(analyst)
    replies = {
        "404.html": client.get("/nowhere/"),
        "403.html": client.get("/users/"),
        "403_csrf.html": Client(enforce_csrf_checks=True).post("/login/"),
        "400.html": client.get("/", headers={"Host": "example.invalid"}),
    }
    for name, reply in replies.items():
        assert (reply.status_code, reply.templates[0].name) == (int(name[:3]), name)
        assert "css/base.css" in reply.text


def test_the_server_error_page_needs_no_database(rf):

    assert b"css/base.css" in server_error(rf.get("/")).content
