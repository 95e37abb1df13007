"""Steps that clean an image or move its pixels. A chain of them is worked out a block of rows at a time.

To add a step, subclass `Step`, describe its fields with `parameter`, and list it in `registry.STEPS`.
The project file, the dialog, the commands and Python all follow from that.
"""
