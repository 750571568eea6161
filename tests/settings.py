"""The product's settings in a throwaway home, never the developer's own."""

import atexit
import os
import shutil
import tempfile

_home = tempfile.mkdtemp(prefix="legalai-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
os.environ["LEGALAI_HOME"] = _home
os.environ["LEGALAI_LOG_LEVEL"] = "warning"
os.environ["LEGALAI_STARTER_MODEL"] = "false"
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
for _name in ("REDIS_URL", "LEGALAI_URL", "LEGALAI_FILES", "LEGALAI_STORAGE"):
    os.environ.pop(_name, None)

from legalai.settings import *  # noqa: E402, F403
from legalai.settings import DATABASES, HOME, IS_LAPTOP  # noqa: E402

if IS_LAPTOP:
    # A file, since threads share an in-memory database differently from a real one.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
LANGUAGE_CODE = "en"
