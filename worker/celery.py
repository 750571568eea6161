from celery import Celery

app = Celery("legalai")
app.config_from_object("django.conf:settings", namespace="CELERY")

RUN_JOB = "legalai.run_job"
