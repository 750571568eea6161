from django.urls import path

from worker.versions import views
from worker.versions.api import Promotion, VersionDetail, VersionList

pages = [
    path("models/", views.versions, name="models"),
    path("models/<id:id>/", views.version_page, name="model"),
    path("models/<id:id>/promote/", views.promote, name="promote"),
]
api = [
    path("models/", VersionList.as_view(), name="api-models"),
    path("models/<id:id>/", VersionDetail.as_view(), name="api-model"),
    path("models/<id:id>/promote/", Promotion.as_view(), name="api-model-promote"),
]
