"""The panels beside the tracks."""
