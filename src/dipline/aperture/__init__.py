"""The widths of fractures: as the image shows them, and from the current that they draw."""
