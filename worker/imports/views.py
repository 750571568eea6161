from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.paginator import Paginator
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotation.accounts.access import UserRequest, role_required
from annotation.accounts.models import Role
from annotation.cases.models import CaseState, Status
from annotation.formats.limits import MAX_FILE_BYTES, size_in_words
from worker.imports import services
from worker.imports.forms import PasteForm, StartForm
from worker.jobs.services import require_control
from worker.models import Job, JobKind, JobState


@require_http_methods(["GET", "HEAD", "POST"])
def imports(request: UserRequest) -> HttpResponse:
    paste_form = PasteForm(request.POST if "text" in request.POST else None)
    if request.method == "POST" and (paste_form.is_valid() or not paste_form.is_bound):
        pasted = [ContentFile(paste_form.cleaned_data["text"].encode(), "pasted.txt")] if paste_form.is_bound else []
        try:
            job = services.draft_upload(files=pasted or request.FILES.getlist("files"), author=request.user)
            return redirect("import-preview", job.pk)
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
    # An upload that was discarded at its preview never became an import.
    jobs = Job.objects.filter(kind=JobKind.IMPORT).exclude(state=JobState.CANCELLED, attempt=0)
    context = {
        "page": Paginator(jobs.select_related("author").order_by("-pk"), 20).get_page(request.GET.get("page")),
        "paste_form": paste_form,
        "size_limit": size_in_words(MAX_FILE_BYTES),
    }
    return render(request, "worker/imports.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def preview(request: UserRequest, id: int) -> HttpResponse:
    job = services.import_job(id)
    require_control(job, request.user)
    try:
        number, found = services.first_telling_preview(job)
        form = StartForm(request.POST or None, found.columns)
        if form.is_valid():
            if "start" in request.POST:
                services.start_import(job=job, split=form.cleaned_data["split"], columns=form.changed_columns())
                return redirect("job", id)
            found = services.preview_upload(job=job, number=number, columns=form.changed_columns())
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect("imports")
    context = {"job": job, "form": form, "found": found, "name": job.parameters["names"][number]}
    return render(request, "worker/preview.html", context)


@require_POST
def load_samples(request: UserRequest) -> HttpResponse:
    return redirect("job", services.import_samples(author=request.user).pk)


@require_safe
def refused(request: UserRequest, id: int) -> StreamingHttpResponse:
    return refused_response(services.import_job(id))


def refused_response(job: Job) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"refused-{job.pk}.csv")
    return StreamingHttpResponse(
        services.refused_as_csv(job),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


@role_required(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
def undo(request: UserRequest, id: int) -> HttpResponse:
    job = services.import_job(id)
    if request.method != "POST":
        states = CaseState.objects.filter(case__batch=job.result.get("batch", 0))
        context = {"job": job, "cases": states.count(), "reviewed": states.exclude(status=Status.UNREVIEWED).count()}
        return render(request, "worker/undo.html", context)
    try:
        deleted = services.undo_import(job=job, user=request.user)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect("job", id)
    message = ngettext("%(count)d case was deleted.", "%(count)d cases were deleted.", deleted) % {"count": deleted}
    messages.success(request, f"{_('The import is undone.')} {message}")
    return redirect("imports")
