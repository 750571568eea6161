"""A trained model on disk: one flat folder of JSON and safetensors files."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

FORMAT_VERSION: Final = 1
STARTER_PATH: Final = Path(__file__).parent / "starter"

MANIFEST: Final = "manifest.json"
CATALOG: Final = "catalog.json"
VOCABULARY: Final = "vocabulary.json"
HASHES: Final = "training_hashes.json"
ENCODER: Final = "encoder.json"  # only with a pretrained encoder
WEIGHTS: Final = "weights.safetensors"


class BundleError(Exception):
    """A bundle that is missing, damaged, or written by a newer LegalAI."""


def text_hash(text: str) -> str:
    """Identifies a text whatever its white space."""
    return hashlib.blake2b("".join(text.split()).encode(errors="surrogatepass"), digest_size=8).hexdigest()


def read_manifest(path: Path | str) -> dict[str, Any]:
    try:
        manifest = json.loads(_read(Path(path), MANIFEST))
    except ValueError as error:
        raise BundleError(f"The model in {path} is damaged: {MANIFEST} is not JSON.") from error
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format"), int):
        raise BundleError(f"{path} is not a LegalAI model: {MANIFEST} has no format version.")
    if manifest["format"] > FORMAT_VERSION:
        raise BundleError(
            f"The model in {path} has format {manifest['format']}, from a newer LegalAI; "
            f"this one reads format {FORMAT_VERSION}. Upgrade LegalAI to use it."
        )
    if missing := {"recipe", "charges", "articles", "scores", "files"} - manifest.keys():
        raise BundleError(f"The model in {path} is damaged: {MANIFEST} lacks {', '.join(sorted(missing))}.")
    return manifest


def read_file(path: Path | str, name: str) -> bytes:
    """One of the bundle's files, checked against the manifest."""
    checksum = read_manifest(path)["files"].get(name)
    content = _read(Path(path), name)
    if hashlib.sha256(content).hexdigest() != checksum:
        raise BundleError(f"The model in {path} is damaged: {name} does not match its checksum.")
    return content


def training_hashes(path: Path | str) -> set[str]:
    """`text_hash` of every text that the model was trained or fitted on."""
    return set(json.loads(read_file(path, HASHES)))


def to_json(value: Any) -> bytes:
    # No line breaks, so that a checkout which converts them leaves the checksums true.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode()


def check_destination(path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise BundleError(f"{path} already exists. Name a new folder for the model.")


def write_bundle(path: Path, manifest: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
    """Write beside `path`, then rename, so that a bundle is whole or absent."""
    check_destination(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix=f".{path.name}-", dir=path.parent))
    try:
        checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
        index = to_json({"format": FORMAT_VERSION, **manifest, "files": checksums})
        for name, content in {**files, MANIFEST: index}.items():
            (draft / name).write_bytes(content)
        if path.exists():
            path.rmdir()
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _read(path: Path, name: str) -> bytes:
    try:
        return (path / name).read_bytes()
    except OSError as error:
        raise BundleError(f"The model in {path} cannot be read: {name}: {error.strerror}.") from error
