import pytest
from django.test import Client

from annotation.accounts.models import ApiToken, Role, User
from annotation.reviews.models import ReviewPolicy


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("get", "/users/"),
        ("get", "/audit/"),
        ("post", "/users/"),
        ("post", "/users/{pk}/"),
        ("post", "/users/{pk}/password-link/"),
        ("post", "/users/policy/"),
        ("get", "/api/v1/audit/"),
        ("post", "/api/v1/users/"),
        ("patch", "/api/v1/users/{pk}/"),
        ("post", "/api/v1/users/{pk}/password-link/"),
        ("put", "/api/v1/policy/"),
    ],
)
def test_administration_is_for_admins(reviewer, client_for, method, path):
    assert getattr(client_for(reviewer), method)(path.format(pk=reviewer.pk)).status_code == 403


def test_only_admins_see_the_links_to_it(admin, reviewer, client_for):
    assert 'href="/users/"' in client_for(admin).get("/").text
    assert 'href="/users/"' not in client_for(reviewer).get("/").text


def test_adding_a_user_gives_her_link_and_refuses_a_taken_name(admin, client_for):
    client = client_for(admin)
    link = client.post("/users/", {"username": "wang", "role": "reviewer"}).context["link"]
    assert Client().get(link, follow=True).context["form"].user == User.objects.get(username="wang", role="reviewer")
    assert "username" in client.post("/users/", {"username": "wang", "role": "admin"}).context["form"].errors


def test_deactivating_a_user_ends_her_session_and_tokens(admin, analyst, client_for, api_for):
    page, script = client_for(analyst), api_for(analyst)
    client_for(admin).post(f"/users/{analyst.pk}/", {"role": "analyst"})
    assert page.get("/").status_code == 302
    assert script.get("/api/v1/tokens/").status_code == 401


def test_the_last_admin_stays_one(admin, client_for, api_for):
    reply = client_for(admin).post(f"/users/{admin.pk}/", {"role": "analyst", "is_active": "on"}, follow=True)
    assert [message.level_tag for message in reply.context["messages"]] == ["error"]
    assert api_for(admin).patch(f"/api/v1/users/{admin.pk}/", {"is_active": False}).status_code == 400
    assert User.objects.filter(role=Role.ADMIN, is_active=True).exists()


def test_the_double_review_share_is_a_percentage(admin, client_for, api_for):
    client, api = client_for(admin), api_for(admin)
    client.post("/users/policy/", {"percent": 20})
    client.post("/users/policy/", {"percent": 101})
    assert api.put("/api/v1/policy/", {"double_review_percent": -1}).status_code == 400
    assert api.get("/api/v1/policy/").json() == {"double_review_percent": 20}
    api.put("/api/v1/policy/", {"double_review_percent": 5})
    assert ReviewPolicy.current().double_review_percent == 5


def test_the_api_manages_users(admin, api_for):
    api = api_for(admin)
    created = api.post("/api/v1/users/", {"username": "wang"}).json()
    assert created["role"] == "analyst"
    assert api.patch(f"/api/v1/users/{created['id']}/", {"role": "reviewer"}).json() == created | {"role": "reviewer"}
    link = api.post(f"/api/v1/users/{created['id']}/password-link/").json()["url"]
    assert Client().get(link, follow=True).context["validlink"]
    assert api.post("/api/v1/users/", {"username": "no spaces"}).status_code == 400


def test_the_api_manages_only_ones_own_tokens(admin, analyst, api_for):
    mine, theirs = api_for(analyst), api_for(admin)
    created = mine.post("/api/v1/tokens/", {"name": "second"}).json()
    listed = Client(headers={"Authorization": f"Token {created['token']}"}).get("/api/v1/tokens/")
    assert [token["name"] for token in listed.json()["results"]] == ["second", "test"]
    assert created["token"] not in listed.text
    assert theirs.delete(f"/api/v1/tokens/{created['id']}/").status_code == 404
    assert mine.delete(f"/api/v1/tokens/{created['id']}/").status_code == 204
    assert not ApiToken.objects.filter(name="second").exists()


def test_the_audit_log_filters_and_keeps_text_as_text(admin, client_for, api_for):
    client = client_for(admin)
    client.post("/account/", {"form": "token", "name": "<b>bold</b>"})
    Client().post("/login/", {"username": "nobody", "password": "wrong"})
    page = client.get("/audit/?action=account")
    assert [event.detail for event in page.context["page"]] == [{"token_created": "<b>bold</b>"}]
    assert "&lt;b&gt;bold" in page.text
    events = api_for(admin).get("/api/v1/audit/?action=failed_login").json()["results"]
    assert [event["user"] for event in events] == [None]
