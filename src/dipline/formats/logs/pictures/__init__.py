"""Decoding PNG, TIFF, JPEG, GIF and BMP files into pixels, at their full bit depth."""
