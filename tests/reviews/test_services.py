import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404

from annotation.cases.models import Case, CaseState, Status
from annotation.formats.records import CaseRecord, Labels, PenaltyKind, Span
from annotation.reviews.history import visible_history
from annotation.reviews.models import Review
from annotation.reviews.queue import renew_claim
from annotation.reviews.services import (
    StaleReviewError,
    accept_cases,
    flag_case,
    revert_case,
    save_review,
    set_double_review_percent,
)
from annotation.reviews.validation import amended, clean_labels
from tests.reviews.predictions import BRIBERY, give_prediction

THEFT = Labels(("盗窃",), ("264",), 8)
FRAUD = Labels(("诈骗",), ("266",), 8)


@pytest.fixture
def case(add_cases):
    return add_cases(1)[0]


def state(case):
    return CaseState.objects.get(pk=case.pk)


def review(case, author, labels):
    return save_review(case=case, author=author, labels=labels, base_revision=state(case).revision)


def revert(case, author, revision):
    return revert_case(case=case, author=author, revision=revision, base_revision=state(case).revision)


def seen(case, user):
    return [each.revision for each in visible_history(list(case.reviews.all()), user) if each.has_labels]


def test_a_stale_save_changes_nothing(case, analyst, reviewer):
    review(case, reviewer, FRAUD)
    with pytest.raises(StaleReviewError):
        save_review(case=case, author=analyst, labels=THEFT, base_revision=0)
    assert state(case).review.labels == FRAUD


def test_a_deleted_case_is_not_found(case, analyst):
    Case.objects.filter(pk=case.pk).delete()
    with pytest.raises(Http404):
        save_review(case=case, author=analyst, labels=THEFT, base_revision=0)


def test_acceptance_is_judged_against_the_prediction_now_shown(add_cases, analyst):
    [case] = add_cases([CaseRecord(BRIBERY)])
    assert case.state.prediction is None
    give_prediction(case)
    assert review(case, analyst, Labels(("单位行贿",))).accepted is True


def test_a_revert_adds_to_the_history_and_can_be_reverted(case, analyst):
    review(case, analyst, THEFT)
    review(case, analyst, FRAUD)
    revert(case, analyst, 1)
    assert state(case).review.labels == THEFT
    revert(case, analyst, 0)
    assert (state(case).status, state(case).review) == (Status.UNREVIEWED, None)
    revert(case, analyst, 2)
    assert (state(case).review.labels, state(case).revision) == (FRAUD, 5)
    with pytest.raises(ValidationError):
        revert(case, analyst, 5)


def test_only_a_reviewer_reverts_other_peoples_work(case, analyst, reviewer, make_user):
    review(case, make_user("other"), FRAUD)
    with pytest.raises(PermissionDenied):
        revert(case, analyst, 0)
    revert(case, reviewer, 0)
    assert state(case).status == Status.UNREVIEWED


def test_a_flag_needs_a_comment_and_a_review_clears_it(case, analyst):
    with pytest.raises(ValidationError):
        flag_case(case=case, author=analyst, comment=" ", base_revision=0)
    flag_case(case=case, author=analyst, comment="cut short", base_revision=0)
    assert state(case).status == Status.FLAGGED
    review(case, analyst, THEFT)
    assert state(case).status == Status.REVIEWED


@pytest.mark.parametrize(
    ("second", "status"),
    [
        (Labels(("盗窃",), ("264",), 9, evidence=(Span("behavior", 0, 2),)), Status.REVIEWED),
        (Labels(("盗窃",), ("264",), 10), Status.DISPUTED),
        (FRAUD, Status.DISPUTED),
        (Labels(not_guilty=True), Status.DISPUTED),
    ],
)
def test_two_reviews_agree_on_charge_article_and_term_class(case, analyst, admin, second, status):
    set_double_review_percent(percent=100, user=admin)
    review(case, analyst, THEFT)
    assert (state(case).status, state(case).review) == (Status.AWAITING_SECOND, None)
    review(case, admin, second)
    assert state(case).status == status
    assert (state(case).review is None) == (status == Status.DISPUTED)


def test_nobody_is_her_own_second_and_only_a_reviewer_settles(case, analyst, reviewer, admin, make_user):
    set_double_review_percent(percent=100, user=admin)
    assert [review(case, analyst, each).kind for each in (FRAUD, THEFT)] == ["first", "first"]
    review(case, make_user("second"), FRAUD)
    with pytest.raises(PermissionDenied):
        review(case, analyst, THEFT)
    assert review(case, reviewer, THEFT).kind == "settlement"
    assert review(case, analyst, FRAUD).kind == "review"


def test_a_first_review_stays_blind_through_flags_and_reverts(case, analyst, reviewer, admin):
    set_double_review_percent(percent=100, user=admin)
    review(case, analyst, THEFT)
    flag_case(case=case, author=reviewer, comment="?", base_revision=1)
    assert (seen(case, analyst), seen(case, admin)) == ([1], [])
    revert(case, reviewer, 0)
    assert seen(case, admin) == []
    revert(case, reviewer, 1)
    review(case, reviewer, FRAUD)
    assert seen(case, admin) == [1, 5]
    revert(case, reviewer, 4)
    assert seen(case, admin) == []
    revert(case, reviewer, 0)
    assert seen(case, admin) == []  # she may yet be handed this case


def test_about_the_chosen_share_is_reviewed_twice(add_cases, analyst, admin):
    add_cases(200)
    set_double_review_percent(percent=25, user=admin)
    assert accept_cases(selection=CaseState.objects.all(), author=analyst) == 200
    assert 35 <= CaseState.objects.filter(status=Status.AWAITING_SECOND).count() <= 65


def test_bulk_accept_leaves_what_is_reviewed_taken_or_without_a_charge(add_cases, analyst, reviewer):
    free, reviewed, held, assigned = add_cases(4)
    add_cases([CaseRecord(BRIBERY)])
    review(reviewed, reviewer, FRAUD)
    renew_claim(case=held, user=reviewer)
    CaseState.objects.filter(pk=assigned.pk).update(assignee=reviewer)
    assert accept_cases(selection=CaseState.objects.all(), author=analyst) == 1
    assert Review.objects.get(author=analyst).case == free


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (Labels(), "Choose a charge"),
        (Labels(("偷菜",)), "偷菜"),
        (Labels(("盗窃",), ("999",)), "999"),
        (Labels(("盗窃",), not_guilty=True), "cannot have a charge"),
        (Labels(("盗窃",), months=301), "between 0 and 300"),
        (Labels(("盗窃",), months=12, penalty_kind=PenaltyKind.LIFE), "does not fit"),
        (Labels(("盗窃",), months=-1, penalty_kind=PenaltyKind.DETENTION), "does not fit"),
        (Labels(("盗窃",), penalty_kind=PenaltyKind.FINE, suspension_months=12), "cannot be suspended"),
        (Labels(("盗窃",), suspension_months=61), "between 0 and 60"),
        (Labels(("盗窃",), fine=-1), "negative"),
        (Labels(("盗窃",), evidence=(Span("behavior", 1, 4),)), "3 characters"),
        (Labels(("盗窃",), evidence=(Span("behavior", 1, 1),)), "3 characters"),
        (Labels(("盗窃",), evidence=(Span("motive", 0, 1),)), "motive"),
    ],
)
def test_bad_labels_are_refused_with_the_cause(labels, cause):
    with pytest.raises(ValidationError, match=cause):
        clean_labels(labels, "𠮷某窃")


def test_labels_take_their_stored_form():
    cleaned = clean_labels(Labels(("危险驾驶罪", "盗窃"), penalty_kind=PenaltyKind.SUSPENDED_DEATH), "")
    assert (cleaned.charges, cleaned.articles, cleaned.months) == (("危险驾驶", "盗窃"), ("133-1", "264"), -2)


LIFE = Labels(("盗窃",), ("264",), -1, PenaltyKind.LIFE)
SUSPENDED = Labels(("盗窃",), ("264",), 8, PenaltyKind.IMPRISONMENT, 12)


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        (THEFT, {"charges": ("诈骗",)}, FRAUD),
        (Labels(("放火",), ("115",)), {"charges": ("放火",)}, Labels(("放火",), ("115",))),
        (THEFT, {"not_guilty": True}, Labels(not_guilty=True)),
        (Labels(not_guilty=True), {"charges": ("盗窃",), "months": 8}, THEFT),
        (LIFE, {"months": 8}, THEFT),
        (SUSPENDED, {"penalty_kind": PenaltyKind.LIFE}, LIFE),
        (SUSPENDED, {"months": -1}, Labels(("盗窃",), ("264",), -1)),
        (SUSPENDED, {}, SUSPENDED),
    ],
)
def test_kept_fields_give_way_to_changed_ones(before, changes, after):
    assert clean_labels(amended(before, changes), "") == after
