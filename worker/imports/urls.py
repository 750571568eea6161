from django.urls import path

from worker.imports import views
from worker.imports.api import Preview, Refused, Samples, Start, Undo, Upload

pages = [
    path("imports/", views.imports, name="imports"),
    path("imports/samples/", views.load_samples, name="load-samples"),
    path("imports/<id:id>/preview/", views.preview, name="import-preview"),
    path("imports/<id:id>/refused/", views.refused, name="import-refused"),
    path("imports/<id:id>/undo/", views.undo, name="undo-import"),
]
api = [
    path("imports/", Upload.as_view(), name="api-imports"),
    path("imports/samples/", Samples.as_view(), name="api-import-samples"),
    path("imports/<id:id>/preview/", Preview.as_view(), name="api-import-preview"),
    path("imports/<id:id>/start/", Start.as_view(), name="api-import-start"),
    path("imports/<id:id>/refused/", Refused.as_view(), name="api-import-refused"),
    path("imports/<id:id>/undo/", Undo.as_view(), name="api-import-undo"),
]
