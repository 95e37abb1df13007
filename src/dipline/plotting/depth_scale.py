"""Depth scales."""

SCALES = (5, 10, 20, 40, 50, 100, 200, 500)
