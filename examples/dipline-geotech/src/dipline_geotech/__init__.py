"""Rock quality designation and strike-and-dip tables for Dipline."""
