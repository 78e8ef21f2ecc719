"""Files are written whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rltrace.model.errors import InputError, Place, Source


def cannot_write(path: Path, error: OSError) -> InputError:
    mend = "Make its folder first." if isinstance(error, FileNotFoundError) else ""
    return InputError(f"cannot be written: {error.strerror}", Place(Source(str(path))), mend)


def _draft_name() -> str:
    return f".rltrace-{os.urandom(6).hex()}"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a file to write, which takes the place of `path` only once it is complete."""
    try:
        if path.exists() and not path.is_file():
            yield path  # a device or a pipe cannot be replaced
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(_draft_name() + path.suffix[:10])
        try:
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            if draft.exists():
                draft.unlink()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise cannot_write(path, error) from None


def _write(path: Path, chunks: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.writelines(chunks)


def write_whole(path: Path, chunks: Iterable[str]) -> None:
    with replacing(path) as draft:
        _write(draft, chunks)


def write_folder(folder: Path, files: Iterable[tuple[Path, Iterable[str]]]) -> None:
    """All are written beside their places first, so that a failure leaves the folder as it was."""
    home = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    draft, names = home / _draft_name(), []
    try:
        draft.mkdir()
        for name, chunks in files:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            _write(draft / name, chunks)
            names.append(name)
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(folder)
            return
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).replace(folder / name)
    except OSError as error:
        raise cannot_write(folder, error) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def write_new(path: Path, text: str) -> None:
    """Never overwrites."""
    try:
        path.open("x").close()
    except FileExistsError:
        raise InputError("this already exists", Place(Source(str(path))), "Choose another name.") from None
    except OSError as error:
        raise cannot_write(path, error) from None
    try:
        write_whole(path, [text])
    except BaseException:
        path.unlink()
        raise
