from importlib import import_module

from django.contrib.auth.decorators import login_not_required
from django.urls import include, path, re_path, register_converter
from django.urls.converters import IntConverter
from django.views.i18n import JavaScriptCatalog, set_language
from drf_spectacular.views import SpectacularAPIView

from annotation.api.errors import no_such_endpoint
from legalai import views
from legalai.metrics import Metrics


class IdConverter(IntConverter):
    regex = "[0-9]{1,18}"  # what fits a 64-bit column


register_converter(IdConverter, "id")

_SUBJECTS = [
    import_module(f"{package}.urls")
    for package in (
        "annotation.accounts",
        "annotation.law",
        "annotation.cases",
        "annotation.reviews",
        "annotation.predictions",
        "worker.jobs",
        "worker.imports",
        "worker.versions",
    )
]

urlpatterns = [
    path("healthz", views.health, name="health"),
    path("metrics", Metrics.as_view(), name="metrics"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("catalog.js", login_not_required(JavaScriptCatalog.as_view(packages=["legalai"])), name="javascript-catalog"),
    path("api/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("api/docs/", views.api_docs, name="api-docs"),
    path("api/v1/", include("annotation.cases.api")),
    path("api/v1/", include("annotation.predictions.api")),
    *(path("api/v1/", include(subject.api)) for subject in _SUBJECTS),
    re_path(r"^api/v1/[\s\S]*/$", no_such_endpoint),
    *(page for subject in _SUBJECTS for page in subject.pages),
]
