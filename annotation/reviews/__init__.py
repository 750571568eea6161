"""Analysts' reviews and the queue that hands out cases."""
