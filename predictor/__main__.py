"""`python -m predictor train SNAPSHOT BUNDLE`. Standard output is one JSON event to a line."""

import argparse
import json
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from predictor.bundle import BundleError
from predictor.recipes import DEFAULT_RECIPE, RECIPES, with_epochs
from predictor.settings import Recipe, SettingError, with_options
from predictor.training.progress import Event, TrainingError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m predictor")
    train = parser.add_subparsers(dest="command", required=True).add_parser("train", help="train a model bundle")
    train.add_argument("snapshot", type=Path, help="a folder with cases.jsonl and catalog.json")
    train.add_argument("bundle", type=Path, help="the folder to write")
    train.add_argument("--recipe", default=DEFAULT_RECIPE, help=", ".join(RECIPES))
    train.add_argument("--epochs", type=int, help="of each network")
    train.add_argument("--seed", type=int, default=0)
    train.add_argument("--cache", type=Path, help="a folder for segmented text, shared between runs")
    train.add_argument("--checkpoints", type=Path, help="a folder from which the same run resumes after a stop")
    train.add_argument("--set", action="extend", nargs="+", default=[], metavar="KEY=VALUE", help="change a setting")
    return parser


def _recipe(arguments: argparse.Namespace) -> Recipe:
    if arguments.recipe not in RECIPES:
        raise SettingError(f"There is no recipe {arguments.recipe}. The recipes are: {', '.join(RECIPES)}.")
    recipe = RECIPES[arguments.recipe]
    if arguments.epochs is not None:
        recipe = with_epochs(recipe, arguments.epochs)
    return with_options(recipe, dict(option.partition("=")[::2] for option in arguments.set))


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    events = sys.stdout

    def emit(event: Event) -> None:
        print(json.dumps(event), file=events, flush=True)

    try:
        recipe = _recipe(arguments)
        emit({"event": "progress", "stage": "preparing", "fraction": 0.0})
        with redirect_stdout(sys.stderr):
            from predictor.training.pipeline import Run, train  # torch takes seconds to load

            run = Run(
                arguments.snapshot,
                arguments.bundle,
                arguments.recipe,
                recipe,
                arguments.seed,
                arguments.cache,
                arguments.checkpoints,
            )
            train(run, emit)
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
