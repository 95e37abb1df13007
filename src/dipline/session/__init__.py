"""Live state without Qt: the open project, its proposals, the selection, the review queue and the score."""
