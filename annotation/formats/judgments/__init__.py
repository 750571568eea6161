"""Whole judgments: the fact, the heading and each defendant's sentence."""
