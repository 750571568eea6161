"""The home page's figures. None of them depends on a review that is still blind."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from datetime import date, datetime, time, timedelta
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Count, F, Q
from django.utils import timezone

from annotation.accounts.models import User
from annotation.cases.models import CaseState, Status
from annotation.formats.records import Labels
from annotation.reviews.history import standing
from annotation.reviews.models import Review, ReviewKind
from predictor.labels import term_class

RECENT = 500  # rates are over this many of the latest reviews, so they follow the team's and the model's present form
_NOTES = (ReviewKind.FLAG, ReviewKind.REVERT)


class Acceptance(NamedTuple):
    rate: float | None
    reviews: int


class Agreement(NamedTuple):
    """Cohen's kappa between first and second reviews."""

    pairs: int
    charge: float | None
    article: float | None
    term: float | None


def case_counts(user: User) -> dict[str, int]:
    """Cases in all, by status, and in the queues that are not a status."""
    return CaseState.objects.aggregate(
        total=Count("pk"),
        mine=Count("pk", filter=Q(assignee=user, status=Status.UNREVIEWED)),
        against_court=Count("pk", filter=Q(disagrees_with_court=True, status=Status.UNREVIEWED)),
        suspect=Count("pk", filter=Q(suspect=True)),
        **{status: Count("pk", filter=Q(status=status)) for status in Status.values},
    )


def acceptance() -> Acceptance:
    """How often the review that counts has the charges that the model chose."""
    counting = Review.objects.filter(case__state__review=F("pk"), accepted__isnull=False)
    answers = list(counting.order_by("-pk").values_list("accepted", flat=True)[:RECENT])
    return Acceptance(answers.count(True) / len(answers) if answers else None, len(answers))


def agreement() -> Agreement:
    pairs = _double_reviews()

    def kappa_of(category: Callable[[Labels], Hashable]) -> float | None:
        return cohens_kappa([(category(first), category(second)) for first, second in pairs])

    return Agreement(
        pairs=len(pairs),
        charge=kappa_of(lambda labels: frozenset(labels.charges)),
        article=kappa_of(lambda labels: frozenset(labels.articles)),
        term=kappa_of(lambda labels: None if labels.months is None else term_class(labels.months)),
    )


def cohens_kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """None where it is undefined: with no pairs, or with one category in all."""
    firsts, seconds = Counter(first for first, _ in pairs), Counter(second for _, second in pairs)
    by_chance = sum(count * seconds[category] for category, count in firsts.items())
    observed = len(pairs) * sum(first == second for first, second in pairs)
    possible = len(pairs) ** 2
    return None if by_chance == possible else (observed - by_chance) / (possible - by_chance)


def reviews_per_day(days: int) -> dict[date, int]:
    """Oldest first, ending today."""
    dates = [timezone.localdate() - timedelta(ago) for ago in reversed(range(days))]
    starts = [timezone.make_aware(datetime.combine(day, time.min)) for day in dates]
    reviews = Review.objects.filter(created_at__gte=starts[0]).exclude(kind__in=_NOTES)
    # Comparing with each midnight stays in SQL; on SQLite, truncating to a date calls Python for every row.
    counts = reviews.aggregate(
        **{
            f"day{number}": Count("pk", filter=Q(created_at__gte=start, created_at__lt=start + timedelta(1)))
            for number, start in enumerate(starts)
        }
    )
    return {day: counts[f"day{number}"] for number, day in enumerate(dates)}


def cases_reviewed_today(user: User) -> int:
    """A review that she has undone does not count."""
    midnight = timezone.make_aware(datetime.combine(timezone.localdate(), time.min))
    hers = Review.objects.filter(author=user, created_at__gte=midnight).exclude(kind__in=_NOTES)
    return hers.exclude(case__state__status=Status.UNREVIEWED).values("case_id").distinct().count()


def _double_reviews() -> list[tuple[Labels, Labels]]:
    """Each case's latest second review, with the first that it answered, unless the case awaits a second again."""
    seconds = Review.objects.filter(kind=ReviewKind.SECOND).order_by("-pk").values_list("case_id", flat=True)
    pairs = []
    for _case_id, entries in groupby(Review.objects.filter(case_id__in=seconds[:RECENT]), attrgetter("case_id")):
        history = list(entries)
        now = standing(history)
        if now.review or len(now.pending) == 2:
            second = next(entry for entry in reversed(history) if entry.kind == ReviewKind.SECOND)
            pairs.append((standing(history[: second.revision - 1]).pending[0].labels, second.labels))
    return pairs
