"""The dialog in which a report is chosen, and its preview."""
