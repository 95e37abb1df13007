"""A campaign in the window: its list of holes, its import and what its holes share."""
