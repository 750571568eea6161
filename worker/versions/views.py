from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotation.accounts.access import UserRequest, require_role, role_required
from annotation.accounts.models import Role
from annotation.causes import translated
from annotation.forms import errors_as_messages
from annotation.predictions.models import ModelVersion
from annotation.predictions.services import live_version
from predictor.bundle import BundleError
from worker.jobs.services import queue_job
from worker.models import ACTIVE, Job, JobKind, JobState
from worker.training.forms import TrainingForm
from worker.training.services import Mode, draft_training
from worker.training.snapshot import changes_since
from worker.versions import services
from worker.versions.comparison import MIN_CASES

LISTED_JOBS = 8


@require_http_methods(["GET", "HEAD", "POST"])
def versions(request: UserRequest) -> HttpResponse:
    mode = request.POST.get("mode", Mode.FULL)
    form = TrainingForm(request.POST if request.method == "POST" and mode == Mode.FULL else None)
    if request.method == "POST":
        require_role(request.user, Role.ADMIN)
    if form.is_valid() or mode in (Mode.QUICK, Mode.CHECK):
        with errors_as_messages(request):
            job = draft_training(mode=mode, **(form.cleaned_data if form.is_bound else {}), author=request.user)
            return redirect("job", queue_job(job).pk)
    live = live_version()
    changes = changes_since(live)
    runs = Job.objects.exclude(kind=JobKind.IMPORT).exclude(kind=JobKind.PREDICT, state=JobState.SUCCEEDED)
    newest = runs.order_by("-pk").values("pk")[:LISTED_JOBS]
    jobs = list(runs.filter(Q(pk__in=newest) | Q(state=JobState.RUNNING)).select_related("author").order_by("-pk"))
    context = {
        "versions": ModelVersion.objects.defer("epochs").order_by("-pk"),
        "live": live,
        "previous": services.previous_version(),
        "changes": changes,
        "has_changes": any(changes.values()),
        "jobs": jobs,
        "busy": any(job.state in ACTIVE for job in jobs),
        "form": form,
    }
    return render(request, "worker/versions.html", context)


@require_safe
def version_page(request: UserRequest, id: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion, pk=id)
    per_charge = sorted((version.scores.get("per_charge") or {}).items(), key=lambda row: -row[1]["cases"])
    context = {
        "version": version,
        "risk": services.promotion_risk(version),
        "per_charge": per_charge,
        "fewest_to_compare": MIN_CASES,
    }
    return render(request, "worker/version.html", context)


@role_required(Role.ADMIN)
@require_POST
def promote(request: UserRequest, id: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion, pk=id)
    try:
        with errors_as_messages(request):
            services.promote(version=version, user=request.user, accept_risk="accept_risk" in request.POST)
            message = _("%(version)s is live. The stored cases are being predicted again; no review changes.")
            messages.success(request, message % {"version": version})
            return redirect("models")
    except BundleError as error:
        messages.error(request, translated(error))
    return redirect("model", id)
