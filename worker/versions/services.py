from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from annotation.accounts import audit
from annotation.accounts.models import Action, User
from annotation.cases.models import Case
from annotation.folders import cached_folder, store_folder
from annotation.law.seed import load_seed
from annotation.locks import Lock, hold
from annotation.predictions.models import ModelVersion, VersionStatus
from annotation.predictions.services import live_version
from predictor.bundle import BundleError, read_file, read_manifest
from worker.versions.comparison import Verdict
from worker.versions.predicting import queue_predictions


def stored_version(folder: Path, **columns: Any) -> ModelVersion:
    """Check a bundle and copy it into the file storage. The caller saves the version."""
    manifest = verify_bundle(folder)
    bundle = store_folder(folder, "bundles")
    return ModelVersion(recipe=manifest["recipe"], scores=manifest["scores"] or {}, bundle=bundle, **columns)


def verify_bundle(folder: Path) -> dict[str, Any]:
    manifest = read_manifest(folder)
    for name in manifest["files"]:
        read_file(folder, name)
    seed = load_seed()
    if unknown := {*manifest["charges"], *manifest["articles"]} - {*seed.charges, *seed.articles}:
        raise BundleError(f"The model in {folder} predicts labels that the catalog lacks, such as {min(unknown)}.")
    return manifest


def promotion_risk(version: ModelVersion) -> str | None:
    """Why making this version live needs an admin's explicit choice, if it does."""
    live = live_version()
    if live is None or version.status != VersionStatus.CANDIDATE:
        return None
    if version.comparison.get("live") != live.pk:
        return _("This version has not been compared with the live one.")
    if version.comparison["verdict"] == Verdict.TOO_FEW:
        return _("There are too few held-out cases to tell whether this version is worse than the live one.")
    if version.comparison["verdict"] == Verdict.WORSE:
        return _("This version is worse than the live one on held-out cases.")
    return None


def promote(*, version: ModelVersion, user: User | None, accept_risk: bool = False) -> None:
    """Make the version live, and predict the stored cases again. A rollback promotes a retired version."""
    verify_bundle(cached_folder(version.bundle))
    with transaction.atomic():
        hold(Lock.LIVE_MODEL)
        version.refresh_from_db()
        if version.status == VersionStatus.LIVE:
            return
        risk = promotion_risk(version)
        if risk and not accept_risk:
            raise ValidationError({"accept_risk": risk})
        with translation.override("en"):  # the log is translated for each reader
            despite = {"despite": promotion_risk(version)} if risk else {}
        ModelVersion.objects.filter(status=VersionStatus.LIVE).update(status=VersionStatus.RETIRED)
        version.status, version.promoted_at = VersionStatus.LIVE, timezone.now()
        version.save(update_fields=["status", "promoted_at"])
        audit.record(Action.PROMOTION, user, version=version.pk, **despite)
        queue_predictions(cases=Case.objects.all(), author=user)


def previous_version() -> ModelVersion | None:
    """The one that a rollback returns to."""
    return ModelVersion.objects.filter(status=VersionStatus.RETIRED).order_by("-promoted_at").first()
