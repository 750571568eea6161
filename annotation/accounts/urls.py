from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from annotation.accounts import admin_views, views
from annotation.accounts import api as endpoints

pages = [
    path("login/", LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("set-password/<uidb64>/<token>/", views.SetPasswordView.as_view(), name="set-password"),
    path("account/", views.account, name="account"),
    path("account/tokens/<id:pk>/revoke/", views.revoke_token, name="revoke-token"),
    path("users/", admin_views.users, name="users"),
    path("users/<id:pk>/", admin_views.change_user, name="change-user"),
    path("users/<id:pk>/password-link/", admin_views.password_link, name="password-link"),
    path("users/policy/", admin_views.change_policy, name="change-policy"),
    path("audit/", admin_views.audit_log, name="audit"),
]
api = [
    path("tokens/", endpoints.TokenList.as_view()),
    path("tokens/<id:pk>/", endpoints.TokenDetail.as_view()),
    path("users/", endpoints.UserList.as_view()),
    path("users/<id:pk>/", endpoints.UserDetail.as_view()),
    path("users/<id:pk>/password-link/", endpoints.PasswordLink.as_view()),
    path("policy/", endpoints.Policy.as_view()),
    path("audit/", endpoints.AuditLog.as_view()),
]
