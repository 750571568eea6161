"""The data folder, which only its owner can read."""

import os
import secrets
import stat
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def open_home() -> Path:
    home = Path(os.environ.get("LEGALAI_HOME") or user_data_path("legalai", appauthor=False)).expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if home.stat().st_mode & stat.S_ISVTX:  # as /tmp is: making it private would lock everyone else out
            raise SystemExit(f"Cannot use {home} as the data folder (LEGALAI_HOME): it is shared. Name a folder in it.")
        if home.stat().st_mode & 0o077:
            home.chmod(0o700)
    except OSError as error:
        raise SystemExit(f"Cannot use {home} as the data folder (LEGALAI_HOME): {error.strerror}") from error
    return home


def secret_key(home: Path) -> str:
    path = home / "secret_key"
    with FileLock(home / "secret_key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
