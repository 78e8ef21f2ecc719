"""Finding scenarios and world files: on disk first, and then among those that are bundled."""

import os
import re
from pathlib import Path

from rltrace.model.errors import InputError, Place, Source, quoted, suggestion
from rltrace.parsing.document import parse
from rltrace.parsing.fields import key_name
from rltrace.parsing.nodes import Entries, Node, Scalar
from rltrace.parsing.text import as_typed_for_yaml, read_text
from rltrace.reading.inner_keys import WORLD_KEYS

_PACKAGE = Path(__file__).parent.parent
# A wheel has the folder inside the package, and a checkout has it beside the package.
BUNDLED = _PACKAGE / "scenarios" if (_PACKAGE / "scenarios").is_dir() else _PACKAGE.parent / "scenarios"
YAML_ENDINGS = (".yaml", ".yml")
_DEFINING_KEYS = {"states", "actions", "transitions", "grid"}


def bundled_scenarios() -> list[Path]:
    return sorted(BUNDLED.glob("*.yaml"))


def bundled_worlds() -> list[str]:
    return sorted(path.stem for path in (BUNDLED / "worlds").glob("*.yaml"))


def _bundled(name: str, folder: Path) -> Path | None:
    wanted = name.casefold().removesuffix(".yaml")
    return next((path for path in folder.glob("*.yaml") if path.stem == wanted), None)


def find_scenario(name: str | os.PathLike[str]) -> Path:
    name = os.fspath(name)
    for path in (name, f"{name}.yaml"):
        if os.path.exists(path) and not os.path.isdir(path):
            return Path(path)
    if found := _bundled(name, BUNDLED):
        return found
    if os.path.isdir(name):
        raise InputError("this is a folder, not a scenario", Place(Source(name)), "Name a .yaml file in it.")
    near = [path for ending in (".txt", ".yml", ".yaml.txt") if os.path.isfile(path := name + ending)]
    close = suggestion(name, near) or suggestion(Path(name).stem, [path.stem for path in bundled_scenarios()])
    cause = f"there is no file or bundled scenario {quoted(name)}"
    raise InputError(cause, None, f"{close}'rltrace list' shows what is bundled.")


def files_in(folder: Path) -> list[Path]:
    """In all folders below, but none that is hidden."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(path for path in found if path.is_file())


def world_in(document: Node) -> Entries | None:
    """The world that a document holds, if that is what it is; alone, or under a single key `world`."""
    if not isinstance(document, Entries):
        return None
    keys = [key_name(key.text) for key, _ in document.entries]
    if keys == ["world"]:
        return world_in(document.entries[0][1])
    is_mostly_world = 2 * sum(key in WORLD_KEYS for key in keys) > len(keys)
    return document if is_mostly_world and _DEFINING_KEYS.intersection(keys) else None


def is_scenario(document: Node) -> bool:
    """Whether it is meant as one: a course folder also holds answer sheets and other programs' YAML."""
    keys = {key_name(key.text) for key, _ in document.entries} if isinstance(document, Entries) else set()
    return bool(keys & {"world", "algorithm", "episodes", "expect", "gamma"})


def read_world_file(node: Scalar, folder: Path) -> Entries:
    name = node.text.strip().replace("\\", "/")
    bundled = _bundled(name.removeprefix("worlds/"), BUNDLED / "worlds")
    paths = [
        path for path in (folder / name, folder / f"{name}.yaml", bundled) if path and os.path.isfile(path)
    ]
    if not paths:
        names = bundled_worlds()
        mend = suggestion(Path(name).stem, names)
        mend += f"Put it beside the scenario, or name a bundled world: {', '.join(names)}."
        raise InputError(f"there is no world file {quoted(name)}", node.place, mend)
    # A scenario may well be called after its world, so the first file found need not be the one.
    if world := next(filter(None, map(_world_at, paths)), None):
        return world
    mend = "A world file has states and actions, transitions, or a grid."
    raise InputError(f"{quoted(name)} is not a world file", node.place, mend)


def _world_at(path: Path) -> Entries | None:
    """A stranger's scenario may name any file, so nothing of one that is not a world is ever shown."""
    text = ""
    try:
        text = read_text(path)
        return world_in(parse(as_typed_for_yaml(str(path), text)))
    except InputError as error:
        if text and not re.search(r"^ *(states|transitions|grid) *:", text, re.MULTILINE | re.IGNORECASE):
            return None
        cause, place, mend = error.problems[0]
        raise InputError(cause, Place(Source(str(place))), mend) from None
