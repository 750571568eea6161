import math
from datetime import timedelta

from django import template
from django.utils.translation import ngettext

from worker.models import JobState

register = template.Library()

_TONES: dict[str, str] = {
    JobState.RUNNING: "accent",
    JobState.SUCCEEDED: "success",
    JobState.FAILED: "danger",
    JobState.CRASHED: "danger",
}


@register.filter
def state_tone(state: str) -> str:
    return _TONES.get(state, "neutral")


@register.filter
def time_left(left: timedelta) -> str:
    seconds = math.ceil(left.total_seconds())
    if seconds < 90:
        return ngettext("About %(count)d second left", "About %(count)d seconds left", seconds) % {"count": seconds}
    minutes = round(seconds / 60)
    return ngettext("About %(count)d minute left", "About %(count)d minutes left", minutes) % {"count": minutes}


@register.filter
def score(share: object) -> str:
    return f"{share:.1%}" if isinstance(share, int | float) else "–"


@register.filter
def points(difference: float) -> str:
    return f"{difference * 100:+.1f}".replace("-", "−")
