"""A log's layout as plain data: what a project, a campaign and a template file hold. `plotting` paints it."""

from dipline.layout.template import LogTemplate, TrackSpec

__all__ = ["LogTemplate", "TrackSpec"]
