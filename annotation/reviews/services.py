"""Every change to a case's history."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.accounts import audit
from annotation.accounts.models import Action, User
from annotation.cases.chunks import in_chunks
from annotation.cases.labels import proposed_labels, with_everything
from annotation.cases.models import Case, CaseState, Status
from annotation.cases.state import lock_states, refresh_states
from annotation.formats.records import Labels
from annotation.reviews.history import Standing, standing
from annotation.reviews.models import Claim, Review, ReviewKind, ReviewPolicy
from annotation.reviews.queue import lock_case, skip_case
from annotation.reviews.validation import clean_labels, clean_unstated


class StaleReviewError(Exception):
    """The case changed after the user's copy of it was loaded."""

    def __init__(self, case: Case) -> None:
        super().__init__(_("Somebody changed this case after you opened it. Nothing was saved."))
        self.case = case


@transaction.atomic
def save_review(
    *, case: Case, author: User, labels: Labels, base_revision: int, comment: str = "", unstated: Sequence[str] = ()
) -> Review:
    """`base_revision` is the case's revision when the author loaded it."""
    history = _locked_history(case, base_revision)
    kind = _kind_of_review(case, author, standing(history), ReviewPolicy.current())
    review = _labelled_review(case, author, kind, labels, base_revision + 1)
    review.comment = comment
    review.unstated = clean_unstated(unstated, labels)
    _append([review], author)
    return review


@transaction.atomic
def flag_case(*, case: Case, author: User, comment: str, base_revision: int) -> Review:
    """Take the case out of the queue and out of training until somebody reviews it."""
    if not comment.strip():
        raise ValidationError({"comment": _("Say why you flag this case.")})
    if standing(_locked_history(case, base_revision)).status == Status.FLAGGED:
        skip_case(case=case, user=author)  # or the queue of flagged cases would hand it straight back
    return _append_note(case, author, ReviewKind.FLAG, base_revision + 1, comment=comment)


@transaction.atomic
def revert_case(*, case: Case, author: User, revision: int, base_revision: int) -> Review:
    """Return the case to how it stood at `revision`; 0 is before any review."""
    history = _locked_history(case, base_revision)
    if not 0 <= revision < base_revision:
        raise ValidationError({"revision": _("This case has no earlier revision %(number)d.") % {"number": revision}})
    if not author.is_reviewer and any(entry.author_id != author.pk for entry in history[revision:]):
        raise PermissionDenied(_("Only a reviewer can revert other people's work."))
    return _append_note(case, author, ReviewKind.REVERT, base_revision + 1, restores=revision)


def accept_cases(*, selection: QuerySet[CaseState], author: User) -> int:
    """Accept what is proposed for each selected case that is not reviewed, has a charge and is nobody else's."""
    accepted = 0
    policy = ReviewPolicy.current()
    for states in in_chunks(selection.filter(status=Status.UNREVIEWED).only("pk")):
        with transaction.atomic():
            cases = Case.objects.filter(pk__in=lock_states([s.pk for s in states]), state__status=Status.UNREVIEWED)
            held = Claim.objects.filter(expires_at__gt=timezone.now()).exclude(user=author).values("case_id")
            reviews = []
            for case in with_everything(cases.exclude(pk__in=held)):
                if case.state.assignee_id not in (None, author.pk):
                    continue
                kind = _kind_of_review(case, author, Standing(), policy)
                try:
                    reviews.append(_labelled_review(case, author, kind, proposed_labels(case), case.state.revision + 1))
                except ValidationError:
                    continue
            _append(reviews, author)
        accepted += len(reviews)
    return accepted


@transaction.atomic
def set_double_review_percent(*, percent: int, user: User) -> None:
    policy = ReviewPolicy.current()
    policy.double_review_percent = percent
    policy.full_clean()
    policy.save()
    audit.record(Action.SETTINGS, user, double_review_percent=percent)


def _locked_history(case: Case, base_revision: int) -> list[Review]:
    """Also brings `case.state` up to date."""
    lock_case(case)
    case.state = CaseState.objects.select_related("prediction").get(pk=case.pk)
    if case.state.revision != base_revision:
        raise StaleReviewError(case)
    return list(Review.objects.filter(case=case)) if base_revision else []


def _kind_of_review(case: Case, author: User, now: Standing, policy: ReviewPolicy) -> ReviewKind:
    if len(now.pending) == 2:
        if not author.is_reviewer:
            raise PermissionDenied(_("Two reviews of this case disagree. A reviewer must settle it."))
        return ReviewKind.SETTLEMENT
    if now.pending:
        return ReviewKind.FIRST if now.pending[0].author_id == author.pk else ReviewKind.SECOND
    # The key's high digits, since its remainder already picks the split.
    drawn = int(case.text_key[:8], 16) % 100 < policy.double_review_percent
    return ReviewKind.FIRST if drawn and now.review is None else ReviewKind.REVIEW


def _labelled_review(case: Case, author: User, kind: ReviewKind, labels: Labels, revision: int) -> Review:
    labels = clean_labels(labels, case.fact)
    shown = case.state.prediction
    accepted = set(shown.chosen("charges")) == set(labels.charges) if shown else None
    columns = Review.columns(labels)
    return Review(
        case=case, author=author, kind=kind, revision=revision, prediction=shown, accepted=accepted, **columns
    )


def _append_note(case: Case, author: User, kind: ReviewKind, revision: int, **content: Any) -> Review:
    note = Review(case=case, author=author, kind=kind, revision=revision, **content)
    _append([note], author)
    return note


def _append(reviews: Sequence[Review], author: User) -> None:
    Review.objects.bulk_create(reviews)
    case_ids = [review.case_id for review in reviews]
    Claim.objects.filter(pk__in=case_ids, user=author).delete()
    refresh_states(case_ids)
