"""The review page, its queue and the printable report."""

import logging
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from annotation.accounts.access import UserRequest
from annotation.cases.filters import select_cases
from annotation.cases.labels import case_or_404, court_labels, current_labels
from annotation.cases.models import Case, CaseState
from annotation.law.catalog import CurrentCatalog
from annotation.overview.figures import cases_reviewed_today
from annotation.predictions.models import LabelDoubt
from annotation.predictions.services import live_version, predict_cases
from annotation.reviews import queue
from annotation.reviews.history import standing, visible_history
from annotation.similar.search import similar_cases
from annotation.workbench.editor import case_data, page_data, starting_labels
from annotation.workbench.highlights import predicted_spans, runs
from annotation.workbench.marks import find_marks, thresholds
from annotation.workbench.opinion import opinion, statutes, stored_prediction
from annotation.workbench.terms import PENALTY_NAMES, class_shares, term_chart
from predictor.bundle import BundleError

logger = logging.getLogger(__name__)

_FEWEST_FOR_A_SPREAD = 3


@require_safe
def case_page(request: UserRequest, pk: int) -> HttpResponse:
    """The query string holds the filters of the queue that the accept key moves on through."""
    user = request.user
    case, model_failed = _predicted_case(pk)
    history = list(case.reviews.select_related("author")[: case.state.revision]) if case.state.revision else []
    now = standing(history)
    labels = starting_labels(case, now, user)
    prediction = stored_prediction(case)
    marks = find_marks(case.fact)
    likely_articles = [each["label"] for each in prediction["articles"][:2]] if prediction else []
    visible = visible_history(history, user)
    context: dict[str, Any] = {
        "case": case,
        "court": court_labels(case),
        "now": now,
        "history": visible[::-1],
        "shown_reviews": [each for each in (now.review, *now.pending) if each in visible],
        # An analyst may return to any revision after which the work is all her own.
        "revertible_from": 0 if user.is_reviewer else max((e.revision for e in history if e.author != user), default=0),
        "flag": next((each for each in reversed(history) if each.kind == "flag"), None),
        "labels": current_labels(case),
        "doubt": LabelDoubt.objects.filter(case=case, revision=len(history)).first() if case.state.suspect else None,
        "holder": queue.other_holder(case=case, user=user),
        "opinion": opinion(prediction, CurrentCatalog()) if prediction else None,
        "model_failed": model_failed,
        "marks": marks,
        "thresholds": thresholds(labels.charges),
        "statutes": statutes([*labels.articles, *likely_articles]),
        "case_data": case_data(case, now, user, marks, len(history)),
    }
    if "HX-Request" in request.headers:
        return render(request, "review/workbench.html", context)
    context |= {"page_data": lambda: page_data(user), "penalties": PENALTY_NAMES}  # the template keeps its copy
    return render(request, "review/case.html", context)


@require_http_methods(["GET", "POST"])
def queue_page(request: UserRequest) -> HttpResponse:
    """Goes to her next case. Posting first takes back her skips."""
    try:
        selection = select_cases(request.GET)
    except ValidationError as error:
        return render(request, "review/queue.html", {"errors": error.messages}, status=400)
    if request.method == "POST":
        queue.unskip_cases(selection=selection, user=request.user)
        return redirect(request.get_full_path())
    any_status = queue.names_status(request.GET)
    case_id = queue.next_case_id(user=request.user, selection=selection, any_status=any_status)
    if case_id is not None:
        return redirect(reverse("case", args=[case_id], query=request.GET))
    context = {
        "left": queue.leftovers(user=request.user, selection=selection, any_status=any_status),
        "has_cases": CaseState.objects.exists(),
        "page_data": page_data(request.user),
    }
    return render(request, "review/queue.html", context)


@require_safe
def progress_part(request: UserRequest) -> HttpResponse:
    """Apart from the case, so that nobody waits for a count over a large archive."""
    try:
        selection = select_cases(request.GET)
    except ValidationError:
        return HttpResponse()
    left = queue.remaining(user=request.user, selection=selection, any_status=queue.names_status(request.GET))
    return render(request, "review/progress.html", {"today": cases_reviewed_today(request.user), "left": left})


@require_safe
def law_part(request: UserRequest) -> HttpResponse:
    """The thresholds and the statute for the answer as she has edited it."""
    context = {
        "thresholds": thresholds(request.GET.getlist("charge")),
        "statutes": statutes(request.GET.getlist("article")),
    }
    return render(request, "review/law.html", context)


@require_safe
def similar_part(request: UserRequest, pk: int) -> HttpResponse:
    similar = similar_cases(case_or_404(pk))
    context: dict[str, Any] = {"similar": similar}
    if len(terms := similar.terms) >= _FEWEST_FOR_A_SPREAD:
        context["spread"] = {"least": terms[0], "median": terms[(len(terms) - 1) // 2], "most": terms[-1]}
        context["chart"] = term_chart(class_shares(terms), None)
    return render(request, "review/similar.html", context)


@require_safe
def report_page(request: UserRequest, pk: int) -> HttpResponse:
    """Shows only the review that counts, so a case that awaits its second review stays blind."""
    case, _model_failed = _predicted_case(pk)
    labels, prediction = current_labels(case), stored_prediction(case)
    if case.state.review or labels.evidence or prediction is None:
        spans, marked_by = list(labels.evidence), "analyst" if case.state.review else "court"
    else:
        spans, marked_by = predicted_spans(prediction), "model"
    predicted_articles = [each["label"] for each in prediction["articles"] if each["chosen"]] if prediction else []
    context = {
        "case": case,
        "court": court_labels(case),
        "runs": runs(case.fact, spans),
        "marked_by": marked_by if spans else "",
        "opinion": opinion(prediction, CurrentCatalog()) if prediction else None,
        "statutes": [each for each in statutes(labels.articles or predicted_articles) if each.text],
    }
    return render(request, "review/report.html", context)


def _predicted_case(pk: int) -> tuple[Case, bool]:
    """The case with the live model's prediction, and whether that model failed to load."""
    case, version = case_or_404(pk), live_version()
    shown = case.state.prediction
    if version is None or (shown and shown.version_id == version.pk):
        return case, False
    try:
        predict_cases(cases=[case], version=version)
    except BundleError:
        logger.exception("The live model cannot be loaded")
        return case, True
    return case_or_404(pk), False
