"""Loads an animator component, from a file of its own or from a scene."""

from pathlib import Path

from animkit._base.errors import ArgumentError
from animkit._base.native import known
from animkit.assets.bank.config import SPACES, TransformSpace
from animkit.formats import ron
from animkit.formats.files import StrPath
from animkit.formats.ron.entities import is_scene
from animkit.formats.text import read_text
from animkit.renzora.component import AnimatorComponent
from animkit.renzora.component_reader import read_component
from animkit.renzora.project import Project
from animkit.renzora.scene import load_scene


def load_animator(
    path: StrPath,
    *,
    entity: str | None = None,
    root: StrPath | None = None,
    transform_space: TransformSpace | None = None,
) -> AnimatorComponent:
    """The component in a RON file or a scene, with the clips and the state machine that it names.

    ``entity`` chooses among a scene's animators. ``root`` is the project's folder, by default the
    nearest above the file that has a project.toml. ``transform_space`` is by default "parent" for
    a scene, and otherwise "world".
    """
    if transform_space is not None:
        known("transform space", transform_space, SPACES)
    text = read_text(path)
    if is_scene(text, str(path)):
        scene = load_scene(path, root=root, transform_space=transform_space or "parent")
        component = scene.animated_entity(entity).animator
        assert component is not None
        return component
    if entity is not None:
        raise ArgumentError(f"{path} is not a scene, so it has no entities")
    project = Project(path, root, folder_first=True)
    document = ron.parse(text, str(path))
    return read_component(document, project, Path(path).stem, transform_space or "world")
