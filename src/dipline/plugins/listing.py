"""The plugins in words, for `doctor` and the window."""

from dipline.plugins.registry import KINDS, WINDOW_KINDS, plugins


def describe_plugins(window: bool) -> list[str]:
    """Each added plugin is loaded to see whether it can be. Tracks and panels need Qt, so they need the `window`."""
    own_kinds = [kind for kind in KINDS if kind not in WINDOW_KINDS]
    lines = [f"own {kind}: {', '.join(each.name for each in plugins(kind) if each.own)}" for kind in own_kinds]
    for plugin in plugins():
        if not plugin.own:
            tried = window or plugin.kind not in WINDOW_KINDS
            state = "loaded" if tried and plugin.try_load() is not None else "loads with the window"
            lines.append(f"{plugin.label}: {f'SET ASIDE. {plugin.problem}' if plugin.problem else state}")
    return lines
