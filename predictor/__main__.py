"""`python -m predictor train|update|doubt`. Standard output is one JSON event to a line."""

import argparse
import json
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from pathlib import Path

from predictor.bundle import BundleError
from predictor.recipes import DEFAULT_RECIPE, RECIPES, chosen_recipe
from predictor.settings import SettingError
from predictor.training.progress import Event, TrainingError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m predictor")
    commands = parser.add_subparsers(dest="command", required=True)
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("snapshot", type=Path, help="a folder with cases.jsonl and catalog.json")
    shared.add_argument("output", type=Path, help="what to write: a bundle's folder, or the file of doubts")
    shared.add_argument("--seed", type=int, default=0)

    train = commands.add_parser("train", parents=[shared], help="train a model bundle")
    train.add_argument("--recipe", default=DEFAULT_RECIPE, help=", ".join(RECIPES))
    train.add_argument("--epochs", type=int, help="of each network")
    train.add_argument("--cache", type=Path, help="a folder for segmented text, shared between runs")
    train.add_argument("--checkpoints", type=Path, help="a folder from which the same run resumes after a stop")
    train.add_argument("--teacher", type=Path, help="a bundle whose predictions the networks also learn from")
    train.add_argument("--set", action="extend", nargs="+", default=[], metavar="KEY=VALUE", help="change a setting")

    update = commands.add_parser("update", parents=[shared], help="teach a bundle the snapshot's reviews")
    update.add_argument("--base", type=Path, required=True, help="the bundle to start from")

    commands.add_parser("doubt", parents=[shared], help="list the charges that are probably wrong")
    return parser


def _run(arguments: argparse.Namespace, emit: Callable[[Event], None]) -> None:
    # Each import takes seconds, for torch.
    if arguments.command == "train":
        recipe = chosen_recipe(arguments.recipe, arguments.epochs, arguments.set)
        from predictor.training.pipeline import Run, train

        folders = {"cache": arguments.cache, "checkpoints": arguments.checkpoints, "teacher": arguments.teacher}
        train(Run(arguments.snapshot, arguments.output, arguments.recipe, recipe, arguments.seed, **folders), emit)
    elif arguments.command == "update":
        from predictor.training.update import update

        update(arguments.snapshot, arguments.base, arguments.output, arguments.seed, emit)
    else:
        from predictor.training.doubts import find_doubts

        find_doubts(arguments.snapshot, arguments.output, arguments.seed, emit)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    events = sys.stdout

    def emit(event: Event) -> None:
        print(json.dumps(event), file=events, flush=True)

    try:
        with redirect_stdout(sys.stderr):
            _run(arguments, emit)
    except (SettingError, TrainingError, BundleError, OSError) as error:
        emit({"event": "error", "message": str(error)})
        return 1
    except Exception as error:
        traceback.print_exc()
        cause = "It ran out of memory." if isinstance(error, MemoryError) else f"{type(error).__name__}: {error}"
        emit({"event": "error", "message": f"Training crashed. {cause}"})
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
