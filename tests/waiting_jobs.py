from worker.jobs.runner import run_job
from worker.models import Job, JobState


def run_waiting_jobs():
    """Do in this process what the workers would."""
    while job := Job.objects.filter(state=JobState.QUEUED).order_by("pk").first():
        run_job(job.pk)
