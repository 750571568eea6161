from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.accounts.access import UserRequest, role_required
from annotation.accounts.models import Role
from annotation.forms import errors_as_messages
from worker.jobs.services import cancel_job, resume_job
from worker.models import Job, JobKind, JobState

LISTED_REFUSALS = 20


@require_safe
def job_page(request: UserRequest, id: int) -> HttpResponse:
    job = get_object_or_404(Job.objects.select_related("author"), pk=id)
    if job.state == JobState.DRAFT and job.kind == JobKind.IMPORT and "upload" in job.parameters:
        return redirect("import-preview", id)
    context = {
        "job": job,
        "may_control": request.user.is_admin or job.author_id == request.user.pk,
        "refused": job.refused.order_by("pk")[:LISTED_REFUSALS],
    }
    return render(request, "worker/job.html", context)


@require_POST
def cancel(request: UserRequest, id: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=id)
    was_draft = job.state == JobState.DRAFT
    cancel_job(job=job, user=request.user)
    return redirect("imports") if was_draft else redirect("job", id)


@role_required(Role.ADMIN)
@require_POST
def resume(request: UserRequest, id: int) -> HttpResponse:
    with errors_as_messages(request):
        resume_job(job=get_object_or_404(Job, pk=id))
    return redirect("job", id)
