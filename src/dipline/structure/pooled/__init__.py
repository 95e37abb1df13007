"""The planes of several holes as one sample of the rock, corrected for what each hole could meet."""
