"""Line charts as SVG, drawn on the server. Every chart's vertical axis is a share from 0 to 1."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django import template
from django.utils.translation import gettext as _

register = template.Library()

LEFT, RIGHT, TOP, BOTTOM = 40, 408, 10, 190  # the plot's edges within chart.html's view box
_SHARES = (0, 0.25, 0.5, 0.75, 1)


class Point(NamedTuple):
    x: int
    y: int
    label: str


class Line(NamedTuple):
    name: str
    points: list[Point]


@register.inclusion_tag("worker/charts.html")
def learning_curves(epochs: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    names = {"charge_top1": _("Charge"), "article_top1": _("Article"), "term_accuracy": _("Term")}
    charts = []
    for member in dict.fromkeys(each["member"] for each in epochs):
        rows = [each for each in epochs if each["member"] == member]
        last = max(each["epoch"] for each in rows)
        lines = [
            Line(name, [_point(row["epoch"] / last, row[key]) for row in rows if row.get(key) is not None])
            for key, name in names.items()
        ]
        ticks = [_point(epoch / last, 0, str(epoch)) for epoch in range(0, last + 1, math.ceil(last / 12))]
        lines = [line for line in lines if line.points]
        # One point is no curve, and is shown only while there is nothing else.
        if lines and (len(rows) > 1 or len(epochs) == 1):
            title = _("%(member)s: validation accuracy by epoch") % {"member": member.upper()}
            charts.append(_chart(title, lines, ticks))
    return {"charts": charts}


@register.inclusion_tag("worker/charts.html")
def calibration_curve(bins: Sequence[Mapping[str, float]]) -> dict[str, Any]:
    lines = [
        Line(_("This model"), [_point(each["confidence"], each["accuracy"]) for each in bins]),
        Line(_("Perfect calibration"), [_point(0, 0, ""), _point(1, 1, "")]),
    ]
    ticks = [_point(share, 0, f"{share:.0%}") for share in _SHARES]
    return {"charts": [_chart(_("How often the charge is right, by the probability given"), lines, ticks)]}


def _chart(title: str, lines: list[Line], x_ticks: list[Point]) -> dict[str, Any]:
    y_ticks = [_point(0, share, f"{share:.0%}") for share in _SHARES]
    return {"title": title, "lines": lines, "x_ticks": x_ticks, "y_ticks": y_ticks, "right": RIGHT}


def _point(across: float, share: float, label: str | None = None) -> Point:
    x, y = LEFT + across * (RIGHT - LEFT), BOTTOM - share * (BOTTOM - TOP)
    return Point(round(x), round(y), f"{share:.1%}" if label is None else label)
