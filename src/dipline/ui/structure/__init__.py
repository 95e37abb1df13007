"""The structure panel, which shows the figures of `dipline.plotting.figures` and selects from them."""
