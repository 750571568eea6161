"""The `legalai` command, which is also `manage.py` and `python -m legalai`."""

import gc
import os
import sys

_ASKS_FOR_HELP: tuple[list[str], ...] = ([], ["help"], ["-h"], ["--help"])
_ASKS_FOR_VERSION = (["version"], ["--version"])


def main() -> None:
    gc.set_threshold(20_000)  # at the default, start-up and bulk work spend much of their time looking for cycles
    os.environ["DJANGO_SETTINGS_MODULE"] = "legalai.settings"
    arguments = sys.argv[1:]
    # Django would answer these two about itself.
    if arguments in _ASKS_FOR_VERSION:
        from importlib.metadata import version

        print(f"LegalAI {version('legalai')}")
    elif arguments in _ASKS_FOR_HELP:
        _print_commands()
    else:
        from django.core.management import execute_from_command_line

        execute_from_command_line(["legalai", *arguments])


def _print_commands() -> None:
    import django
    from django.core.management import get_commands, load_command_class

    django.setup()
    print("usage: legalai COMMAND [--help]\n")
    for name, app in sorted(get_commands().items()):
        if app == "legalai":
            print(f"  {name:<16}{load_command_class(app, name).help}")
    print("\nDjango's own commands work too; `legalai help --commands` names them.")
