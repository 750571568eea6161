"""The page where a pasted fact or judgment is predicted. Nothing is stored."""

import logging
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from annotation.formats.limits import MAX_DOCUMENT_LENGTH
from annotation.formats.records import CaseRecord, Labels
from annotation.law.catalog import CurrentCatalog
from annotation.predictions.facts import records_in
from annotation.predictions.services import NoLiveModelError, live_predictor, live_version
from annotation.workbench.highlights import predicted_spans, runs
from annotation.workbench.marks import find_marks, thresholds
from annotation.workbench.opinion import opinion, statutes
from predictor.bundle import BundleError
from predictor.schema import Fact

logger = logging.getLogger(__name__)


class PasteForm(forms.Form):
    text = forms.CharField(
        label=_("A fact, or a whole judgment"),
        max_length=MAX_DOCUMENT_LENGTH,
        widget=forms.Textarea(attrs={"rows": 7, "lang": "zh-Hans"}),
    )
    defendant = forms.CharField(
        label=_("Defendant (optional)"),
        max_length=200,
        required=False,
        help_text=_("Where the text names several people, the one to predict for."),
    )


@require_http_methods(["GET", "HEAD", "POST"])
def paste_page(request: HttpRequest) -> HttpResponse:
    form = PasteForm(request.POST if request.method == "POST" else None)
    results = []
    if form.is_valid():
        try:
            results = _results(records_in(**form.cleaned_data))
        except forms.ValidationError as error:
            form.add_error(None, error)
        except NoLiveModelError as error:
            form.add_error("text", str(error))
        except BundleError:
            logger.exception("The live model cannot be loaded")
            form.add_error("text", _("The live model could not be loaded. An admin will find the cause in the log."))
    return render(request, "review/paste.html", {"form": form, "results": results, "version": live_version()})


def _results(records: list[CaseRecord]) -> list[dict[str, Any]]:
    catalog = CurrentCatalog()
    predictions = live_predictor().predict([Fact(record.fact, record.defendant) for record in records])
    return [
        {
            "record": record,
            "court": None if record.labels == Labels() else record.labels,
            "runs": runs(prediction["text"], predicted_spans(prediction)),
            "opinion": opinion(prediction, catalog),
            "marks": find_marks(prediction["text"]),
            "thresholds": thresholds([each["label"] for each in prediction["charges"] if each["chosen"]]),
            "statutes": statutes(each["label"] for each in prediction["articles"][:2]),
        }
        for record, prediction in zip(records, predictions, strict=True)
    ]
