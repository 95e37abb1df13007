"""The tracks of a log, each of which paints a depth range of a well, and the layout that sets them side by side."""
