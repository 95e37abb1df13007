"""Classes that have joined the project with no group, so that their picks count as neither beds nor fractures."""

from collections.abc import Iterable

from dipline.session.session import Session


class UngroupedClasses:
    """Keeps track of the classes without a group that the user has yet to hear of."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._acknowledged = {pick_class.name for pick_class in session.interpretation.classes}

    @property
    def names(self) -> list[str]:
        """Those that have joined since the project was opened, and that the user has not acknowledged."""
        classes = self._session.interpretation.classes
        return [each.name for each in classes if not each.group and each.name not in self._acknowledged]

    def acknowledge(self, names: Iterable[str]) -> None:
        """Record that the user knows these classes to have no group."""
        self._acknowledged.update(names)
