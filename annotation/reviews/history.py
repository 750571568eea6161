"""What a case's append-only history amounts to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from annotation.accounts.models import User
from annotation.cases.models import Status
from annotation.formats.records import Labels
from annotation.reviews.models import Review, ReviewKind
from predictor.labels import term_class


@dataclass(frozen=True)
class Standing:
    status: Status = Status.UNREVIEWED
    review: Review | None = None  # the one that counts
    pending: tuple[Review, ...] = ()  # a first review that awaits its second, or the two that disagree


def standing(history: Sequence[Review]) -> Standing:
    """`history` is one case's reviews, oldest first."""
    by_revision = [Standing()]
    for entry in history:
        by_revision.append(
            by_revision[entry.restores] if entry.restores is not None else _after(by_revision[-1], entry)
        )
    return by_revision[-1]


def _after(before: Standing, entry: Review) -> Standing:
    if entry.kind == ReviewKind.FLAG:
        return replace(before, status=Status.FLAGGED)
    if entry.kind == ReviewKind.FIRST:
        return Standing(Status.AWAITING_SECOND, pending=(entry,))
    if entry.kind == ReviewKind.SECOND and not agree(before.pending[0].labels, entry.labels):
        return Standing(Status.DISPUTED, pending=(before.pending[0], entry))
    return Standing(Status.REVIEWED, entry)


def agree(one: Labels, other: Labels) -> bool:
    """Highlights may differ, and so may terms within one class."""

    def verdict(labels: Labels) -> tuple[object, ...]:
        term = None if labels.months is None else term_class(labels.months)
        return set(labels.charges), set(labels.articles), term, labels.not_guilty

    return verdict(one) == verdict(other)


def visible_history(history: Sequence[Review], user: User) -> list[Review]:
    """While a case that is reviewed twice lacks its second review, each person sees only her own labels.

    That holds after a flag or a revert too, since the queue may then hand the case out again.
    """
    now = standing(history)
    answered = now.review is not None or len(now.pending) == 2
    blind = not answered and any(each.kind == ReviewKind.FIRST for each in history)
    return [each for each in history if not (blind and each.has_labels and each.author_id != user.pk)]


def own_first_review(now: Standing, user: User) -> Review | None:
    """Her first review while it awaits the second. It does not count yet, but she goes on from it."""
    return now.pending[0] if len(now.pending) == 1 and now.pending[0].author_id == user.pk else None
