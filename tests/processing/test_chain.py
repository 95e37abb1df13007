"""A chain of steps in a project: stored, undone, cached, and kept through corrections."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from processing.made_images import picture_project, rock

import dipline
from dipline.errors import DiplineError
from dipline.image_log.pyramid import build_pyramid
from dipline.processing import registry
from dipline.processing.lazy_image import RowBlock
from dipline.processing.parameters import parameter
from dipline.processing.step import Step
from dipline.processing.stripes import RemoveStripes
from dipline.project import ProjectFile
from dipline.project.images import open_image, project_files
from dipline.session.document import Document
from dipline.well.image_edits import adding_image, correcting_image
from dipline.well.step_edits import changing_steps


@dataclass(frozen=True, kw_only=True)
class AddImage(Step):
    name, title = "add-image", "Add an image"
    other: str = parameter("image", "Image", "the image to add")
    deeper_m: float = parameter("length", "Deeper", "how much deeper the result lies", default=0.0)

    def apply(self, image, inputs):
        other = inputs.image(self.other)
        geometry = replace(image.geometry, top_m=image.geometry.top_m + self.deeper_m)
        return replace(
            image, geometry=geometry, read=lambda *rows: RowBlock(image.read(*rows)[0] + other.read(*rows)[0])
        )


def set_steps(document, index, *steps):
    project = document.project
    file_of = project_files(document.path, project).file_of
    document.do(changing_steps(project, project.interpretation.images[index], steps, file_of))


def opened(document, index=0):
    files = project_files(document.path, document.project)
    return open_image(files.images[index], files.file_of(files.images[index]), files)


@pytest.fixture
def two_images(tmp_path, monkeypatch):
    monkeypatch.setitem(registry.STEPS, AddImage.name, AddImage)
    second, file = picture_project(tmp_path, rock(seed=1) + 30 * (np.arange(90) % 2), "second.png")
    second.close()
    document, _ = picture_project(tmp_path, rock())
    document.note_path(file.fingerprint, file.path)
    document.do(adding_image(document.project, file, document.project.interpretation.images[0].options))
    yield document
    document.close()


def test_steps_survive_saving_undo_and_redo_and_leave_the_source_alone(tmp_path):
    document, file = picture_project(tmp_path, rock() + 30 * (np.arange(90) % 2))
    source_bytes, source = file.path.read_bytes(), np.array(opened(document).values)
    set_steps(document, 0, RemoveStripes(window_m=np.float32(4)))
    document.close()

    log = dipline.open_project(document.path).images[0].open()
    assert np.ptp(log.values.mean(axis=0)) < 10 < np.ptp(source.mean(axis=0))
    assert not log.values.flags.writeable
    assert log.pyramid.keys() == {4, 8}
    np.testing.assert_array_equal(log.pyramid[8], build_pyramid(log.values)[8])

    document = Document(ProjectFile(document.path))
    document.undo()
    np.testing.assert_array_equal(opened(document).values, source)
    document.redo()
    assert document.project.interpretation.images[0].steps == (RemoveStripes(window_m=4.0),)
    document.close()
    assert file.path.read_bytes() == source_bytes


def test_an_image_is_worked_out_once_and_again_when_its_second_input_changes(two_images, home):
    first = np.array(opened(two_images).values)
    set_steps(two_images, 0, AddImage(other="SECOND"))
    np.testing.assert_array_equal(opened(two_images).values, first + opened(two_images, 1).values)
    entries = set((home / "cache" / "images").iterdir())
    opened(two_images)
    assert set((home / "cache" / "images").iterdir()) == entries
    set_steps(two_images, 1, RemoveStripes())
    np.testing.assert_array_equal(opened(two_images).values, first + opened(two_images, 1).values)


def test_a_correction_goes_under_the_steps(two_images):
    set_steps(two_images, 0, AddImage(other="second", deeper_m=1.0))
    project, file_of = two_images.project, project_files(two_images.path, two_images.project).file_of
    image = project.interpretation.images[0]
    two_images.do(correcting_image(project, image, file_of(image), replace(image.options, top_m=12.0), file_of))
    assert two_images.project.interpretation.images[0].frame.top_m == opened(two_images).geometry.top_m == 13.0
    set_steps(two_images, 0)
    assert two_images.project.interpretation.images[0].frame.top_m == 12.0


def test_a_second_input_that_is_absent_or_circular_is_refused(two_images):
    with pytest.raises(DiplineError, match=r"no image named 'third'\. The others are: second"):
        set_steps(two_images, 0, AddImage(other="third"))
    set_steps(two_images, 0, AddImage(other="second"))
    with pytest.raises(DiplineError, match="needs that step's result"):
        set_steps(two_images, 1, AddImage(other="wall"))


@pytest.mark.parametrize("window_m", ["5", float("nan"), 0.0, True])
def test_a_value_that_cannot_be_right_is_refused(window_m):
    with pytest.raises(DiplineError, match="window_m"):
        RemoveStripes(window_m=window_m)
