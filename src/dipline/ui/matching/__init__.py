"""The dialogs that match depths and splice runs, with logs side by side."""
