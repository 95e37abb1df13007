"""The functions of `dipline` that join several layers for a Python caller."""
