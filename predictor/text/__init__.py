"""Turns a fact into tokens and clauses that point back into its text. Nothing here imports torch."""

from predictor.text.options import TextOptions
from predictor.text.preparation import Clause, PreparedText, prepare, prepare_many

__all__ = ["Clause", "PreparedText", "TextOptions", "prepare", "prepare_many"]
