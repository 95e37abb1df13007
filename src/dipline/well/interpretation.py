"""Everything that undo can change, and the one kind of value that changes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from dipline.geometry.orientation import NorthRule, OrientedTo
from dipline.layout import LogTemplate
from dipline.picks.attributes import AttributeList
from dipline.picks.classes import STANDARD_CLASSES, PickClass
from dipline.picks.groupings import DipZone, FractureSet
from dipline.picks.logged_intervals import LoggedInterval
from dipline.picks.wall_features import WallFeatureKind
from dipline.well.images import WellImage
from dipline.well.pixels import PixelFeature, PixelPicks, RowSpans
from dipline.well_header import WellHeader


@dataclass(frozen=True)
class Reference:
    """How an imported table is used. The table itself is kept as it came, under `table_id`.

    Its apparent angles are taken to be those on the image `image_id`. If that has since been turned between north and
    high side, `oriented_to` and `north_rule` are what they still count from.
    """

    table_id: int
    name: str
    image_id: int = 0
    shift_m: float = 0.0
    turn_deg: float = 0.0
    range_m: tuple[float, float] | None = None
    oriented_to: OrientedTo | None = None
    north_rule: NorthRule | None = None


@dataclass(frozen=True)
class ReferenceFeature:
    """A row of an imported table of wall features, with the fields of a WallFeature that place it."""

    kind: WallFeatureKind
    top_m: float
    bottom_m: float
    azimuth_deg: float
    width_deg: float
    tilt_deg: float


@dataclass(frozen=True)
class FeatureReference:
    """An imported table of wall features to score against, in the well's depths. Its azimuths are on one image.

    If that has since been turned between north and high side, `oriented_to` and `north_rule` are as in a Reference.
    """

    name: str
    image_id: int
    features: tuple[ReferenceFeature, ...]
    oriented_to: OrientedTo | None = None
    north_rule: NorthRule | None = None


@dataclass(frozen=True, eq=False)
class Interpretation:
    """`picks` holds the verdicts and the hand-made picks, by id, and never a bare proposal.

    `reviewed`, `poor` and `adopted` are the intervals that are finished, that cannot be read, and that were taken
    from a reference, and `crushed` those where the rock is too broken to pick.
    `layout` is None until the user has changed the one for reviewing, or chosen another.
    """

    images: tuple[WellImage, ...]
    header: WellHeader = field(default_factory=WellHeader)
    picks: PixelPicks = field(default_factory=PixelPicks.empty)
    features: tuple[PixelFeature, ...] = ()
    classes: tuple[PickClass, ...] = STANDARD_CLASSES
    references: tuple[Reference, ...] = ()
    feature_reference: FeatureReference | None = None
    sets: tuple[FractureSet, ...] = ()
    zones: tuple[DipZone, ...] = ()
    reviewed: RowSpans = field(default_factory=dict)
    poor: RowSpans = field(default_factory=dict)
    adopted: RowSpans = field(default_factory=dict)
    crushed: RowSpans = field(default_factory=dict)
    intervals: tuple[LoggedInterval, ...] = ()
    attribute_lists: tuple[AttributeList, ...] = ()
    layout: LogTemplate | None = None

    def reference_or_latest(self, table_id: int | None) -> Reference | None:
        """The reference with this table, or else the latest, or None if there are none."""
        latest = self.references[-1] if self.references else None
        return next((reference for reference in self.references if reference.table_id == table_id), latest)

    def changing(self, label: str, **parts: Any) -> "Edit":
        """The edit that replaces whole parts, other than picks and features."""
        return Edit(label, before={name: getattr(self, name) for name in parts}, after=parts)

    def with_replaced_picks(self, edit: "Edit") -> "Edit":
        """The edit, with the picks that it really replaces as its `removed`."""
        replaced = np.isin(self.picks.id, np.append(edit.removed.id, edit.added.id))
        return replace(edit, removed=self.picks.where(replaced))

    def after(self, edit: "Edit") -> "Interpretation":
        """The interpretation once an edit has been made."""
        picks, features = self.picks, self.features
        if len(edit.removed) or len(edit.added):
            picks = picks.spliced("id", np.append(edit.removed.id, edit.added.id), edit.added)
        if edit.features_removed or edit.features_added:
            gone = {feature.id for feature in (*edit.features_removed, *edit.features_added)}
            kept = [feature for feature in features if feature.id not in gone]
            features = tuple(sorted([*kept, *edit.features_added], key=lambda feature: feature.id))
        return replace(self, picks=picks, features=features, **edit.after)


@dataclass(frozen=True, eq=False)
class Edit:
    """Rows and parts of the interpretation, before and after a change. It drives undo, saving and rescoring."""

    label: str
    removed: PixelPicks = field(default_factory=PixelPicks.empty)
    added: PixelPicks = field(default_factory=PixelPicks.empty)
    features_removed: tuple[PixelFeature, ...] = ()
    features_added: tuple[PixelFeature, ...] = ()
    before: Mapping[str, Any] = field(default_factory=dict)
    after: Mapping[str, Any] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(len(self.removed) or len(self.added) or self.features_removed or self.features_added or self.after)

    @property
    def is_of_layout(self) -> bool:
        """Whether it changes the log's tracks and nothing else."""
        return self.after.keys() == {"layout"} and not replace(self, after={})

    def undone(self) -> "Edit":
        """The edit that takes this one back."""
        features = self.features_added, self.features_removed
        return Edit(self.label, self.added, self.removed, *features, self.after, self.before)

    def with_picks(self, other: "Edit") -> "Edit":
        """This change of parts and another's change of picks, as one step."""
        return replace(self, removed=other.removed, added=other.added)
