"""Scoring a project: what a score counts, and how it is kept up to date."""

from dipline.evaluation.comparison import Comparison, ScoredPicks, available, what_counts

__all__ = ["Comparison", "ScoredPicks", "available", "what_counts"]
