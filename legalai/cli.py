"""The `legalai` command, which is also `manage.py` and `python -m legalai`."""

import os
import sys


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "legalai.settings"
    from django.core.management import execute_from_command_line

    execute_from_command_line(["legalai", *sys.argv[1:]])
