from django.urls import URLPattern, path

from annotation.cases import views
from annotation.overview.views import home

pages = [
    path("", home, name="home"),
    path("cases/", views.case_list, name="cases"),
    path("cases/accept/", views.accept, name="accept-cases"),
    path("cases/assign/", views.assign, name="assign-cases"),
    path("cases/export/", views.export, name="export-cases"),
    path("cases/delete/", views.delete, name="delete-cases"),
]
api: list[URLPattern] = []
