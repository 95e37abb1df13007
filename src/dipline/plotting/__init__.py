"""Everything that is drawn: log tracks, structure figures and the PDF report.

It paints on any QPainter, and knows no widget, so the screen, a picture and the PDF share one drawing.
"""
