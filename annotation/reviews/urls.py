from django.urls import URLPattern, path

from annotation.reviews import api as endpoints
from annotation.workbench import views

pages: list[URLPattern] = [
    path("queue/", views.queue_page, name="queue"),
    path("queue/progress/", views.progress_part, name="queue-progress"),
    path("cases/law/", views.law_part, name="case-law"),
    path("cases/<id:pk>/", views.case_page, name="case"),
    path("cases/<id:pk>/similar/", views.similar_part, name="case-similar"),
    path("cases/<id:pk>/report/", views.report_page, name="case-report"),
]
api: list[URLPattern] = [
    path("queue/next/", endpoints.NextCase.as_view()),
    path("cases/<id:pk>/reviews/", endpoints.Reviews.as_view(), name="api-case-reviews"),
    path("cases/<id:pk>/flag/", endpoints.Flag.as_view()),
    path("cases/<id:pk>/revert/", endpoints.Revert.as_view()),
    path("cases/<id:pk>/skip/", endpoints.Skip.as_view()),
    path("cases/<id:pk>/claim/", endpoints.Claim.as_view()),
    path("cases/<id:pk>/similar/", endpoints.Similar.as_view()),
]
