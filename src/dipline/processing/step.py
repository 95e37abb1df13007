"""What every processing step is."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Protocol, get_type_hints

import msgspec
import numpy as np

from dipline.arguments import check_value
from dipline.errors import ArgumentError, DiplineError, MissingInformationError
from dipline.image_log.log import Values
from dipline.option_names import option, respelled
from dipline.processing.lazy_image import LazyImage
from dipline.processing.parameters import StepParameter


class StepInputs(Protocol):
    """What a step may ask for besides its own image."""

    def image(self, name: str) -> LazyImage:
        """The project's image of this name as processed, or else the one in the same file.

        Raises a DiplineError that lists those there are.
        """

    def remembered(self, key: str, shape: tuple[int, int], blocks: Iterable[Values]) -> Values:
        """A table that takes a pass over a whole image. Its `blocks` of rows are asked for only the first time."""


@dataclass(frozen=True, kw_only=True)
class Step(ABC):
    """A frozen value. Subclasses are `@dataclass(frozen=True, kw_only=True)`, with each field a `parameter`.

    `name` is how a command and the project file call the step, and `title` how the window does.
    The first line of the subclass's docstring is its help. The names of its fields are part of the file format.
    """

    name: ClassVar[str]
    title: ClassVar[str]

    def __post_init__(self) -> None:
        annotations = get_type_hints(type(self))
        for each in self.parameters():
            value = getattr(self, each.keyword)
            if each.kind != "ties":
                check_value(each.keyword, value, annotations[each.keyword])
            # Lists become tuples and NumPy numbers plain ones, so that a step equals itself once saved and read.
            try:
                plain = msgspec.to_builtins(value, enc_hook=_from_numpy)
                value = msgspec.convert(plain, annotations[each.keyword], strict=False)
            except (msgspec.ValidationError, TypeError) as error:
                raise ArgumentError(f"{option(each.keyword)} must be {each.help}: {error}.") from None
            each.check(value)
            object.__setattr__(self, each.keyword, value)

    @classmethod
    def parameters(cls) -> tuple[StepParameter, ...]:
        return tuple(StepParameter(each.name, default=each.default, **each.metadata) for each in fields(cls))

    @classmethod
    def summary(cls) -> str:
        """One sentence on what the step does."""
        return (cls.__doc__ or "").partition("\n")[0]

    @abstractmethod
    def apply(self, image: LazyImage, inputs: StepInputs) -> LazyImage:
        """The image after this step, with its geometry. Raises DiplineError if the step does not suit the image.

        It is called whenever the image is opened, so leave the work on pixels to `read`. Ask `inputs` here, though,
        never in `read`: what is asked for becomes part of the key in the cache.
        """


@contextmanager
def naming_step(step: type[Step]) -> Iterator[None]:
    """Put the step's name before each of its keywords in an error, so that none is taken for an option of a command."""
    try:
        yield
    except DiplineError as error:
        error.args = (with_step_name(str(error), step),)
        if isinstance(error, MissingInformationError):
            error.problem, error.advice = with_step_name(error.problem, step), with_step_name(error.advice, step)
        raise


def with_step_name(message: str, step: type[Step]) -> str:
    """The message with the step's name before each of its keywords."""
    keywords = [each.keyword for each in step.parameters()]
    return respelled(message, lambda name, value: option(f"{step.name}:{name}" if name in keywords else name, value))


def _from_numpy(value: Any) -> Any:
    return np.asarray(value).tolist() if isinstance(value, np.ndarray | np.generic) else NotImplemented
