"""Dialogs. Each asks for something and returns it; the commands act on the answer."""
