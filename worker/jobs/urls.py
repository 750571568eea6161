from django.urls import path

from worker.jobs import views
from worker.jobs.api import JobCancellation, JobDetail, JobList, JobResumption

pages = [
    path("jobs/<id:id>/", views.job_page, name="job"),
    path("jobs/<id:id>/cancel/", views.cancel, name="cancel-job"),
    path("jobs/<id:id>/resume/", views.resume, name="resume-job"),
]
api = [
    path("jobs/", JobList.as_view(), name="api-jobs"),
    path("jobs/<id:id>/", JobDetail.as_view(), name="api-job"),
    path("jobs/<id:id>/cancel/", JobCancellation.as_view(), name="api-job-cancel"),
    path("jobs/<id:id>/resume/", JobResumption.as_view(), name="api-job-resume"),
]
