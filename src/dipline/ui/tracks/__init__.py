"""The depth tracks, which scroll together."""
