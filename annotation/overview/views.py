from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from annotation.accounts.access import UserRequest
from annotation.accounts.models import User
from annotation.cases.models import Status
from annotation.overview import figures
from annotation.predictions.services import live_version

_CHART_DAYS = 14
_TALLEST_BAR = 90  # percent of the chart's height; the rest holds its number


class Queue(NamedTuple):
    name: str
    note: str
    size: int
    query: str
    workable: bool = True


@require_safe
def home(request: UserRequest) -> HttpResponse:
    counts = figures.case_counts(request.user)
    if not counts["total"]:
        return render(request, "overview/first_steps.html", {"live": live_version()})
    per_day = figures.reviews_per_day(_CHART_DAYS)
    busiest = max(*per_day.values(), 1)
    context = {
        "live": live_version(),
        "counts": counts,
        "done": counts[Status.REVIEWED] / counts["total"],
        "queues": _queues(request.user, counts),
        "acceptance": figures.acceptance(),
        "agreement": figures.agreement(),
        "days": [(day, count, 99 - _TALLEST_BAR * count // busiest) for day, count in per_day.items()],
        "today": list(per_day.values())[-1],
        "recent": sum(per_day.values()),
    }
    return render(request, "overview/home.html", context)


def _queues(user: User, counts: dict[str, int]) -> list[Queue]:
    def of_status(status: Status, note: str, workable: bool = True) -> Queue:
        return Queue(str(status.label), note, counts[status], urlencode({"status": status.value}), workable)

    unreviewed = {"status": Status.UNREVIEWED.value}
    return [
        Queue(
            _("To review"),
            _("Those that would teach the model most come first."),
            counts[Status.UNREVIEWED],
            urlencode(unreviewed | {"sort": "-priority"}),
        ),
        Queue(
            _("Labels that look wrong"),
            _("The likeliest to be wrong come first."),
            counts["suspect"],
            urlencode({"conflict": "suspect"}),
        ),
        Queue(
            _("Assigned to me"),
            _("Nobody else is handed these."),
            counts["mine"],
            urlencode(unreviewed | {"assignee": user.pk}),
        ),
        of_status(Status.AWAITING_SECOND, _("Somebody else reviews each again, blind.")),
        of_status(Status.DISPUTED, _("Two reviews disagree. A reviewer settles it."), user.is_reviewer),
        of_status(Status.FLAGGED, _("Somebody asked for another look.")),
        Queue(
            _("Model disagrees with the court"),
            _("Not yet reviewed, and one of the two is wrong."),
            counts["against_court"],
            urlencode(unreviewed | {"conflict": "court"}),
        ),
    ]
