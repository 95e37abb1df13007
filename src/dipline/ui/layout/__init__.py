"""Changing the log's layout: dragging headers, the palette of tracks, a header's menu and the dialogs."""
