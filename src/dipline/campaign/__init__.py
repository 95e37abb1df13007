"""A campaign: a folder of projects, with one small file for what they share."""
