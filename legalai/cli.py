"""The `legalai` command, which is also `manage.py` and `python -m legalai`."""

import gc
import os
import sys


def main() -> None:
    gc.set_threshold(20_000)  # at the default, start-up and bulk work spend much of their time looking for cycles
    os.environ["DJANGO_SETTINGS_MODULE"] = "legalai.settings"
    from django.core.management import execute_from_command_line

    execute_from_command_line(["legalai", *sys.argv[1:]])
