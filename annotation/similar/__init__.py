"""Decided cases that read like a given one."""
