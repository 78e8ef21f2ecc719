"""Standard output and the -o file."""

import os
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from rltrace.model.errors import InputError, Place, Source, printable

_HELD_BACK = 1 << 18  # characters, so that an error in a short run comes with no output before it
_LONGEST_LINE = 1 << 16
PLAIN_WIDTH, WIDEST = 80, 120


def has_colour(output: Path | None = None) -> bool:
    if output or os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")


def width_for(name: str, output: Path | None = None) -> int:
    """Files and exports do not depend on the window."""
    if output or name not in ("rich", "plain"):
        return PLAIN_WIDTH
    return max(20, min(shutil.get_terminal_size((PLAIN_WIDTH, 24)).columns, WIDEST))


def refuse_to_overwrite(output: Path | None, inputs: Iterable[Path]) -> None:
    if (
        output
        and os.path.isfile(output)
        and any(os.path.isfile(path) and output.samefile(path) for path in inputs)
    ):
        raise InputError(
            "this is one of the inputs, so it is not overwritten",
            Place(Source(str(output))),
            "Choose another name.",
        )


def emit(chunks: Iterable[str], output: Path | None = None) -> None:
    if output:
        from rltrace.output.files import write_whole

        write_whole(output, chunks)
        return
    held, size = [], 0
    for chunk in chunks:
        held.append(chunk)
        if (size := size + len(chunk)) > _HELD_BACK:
            sys.stdout.write("".join(held))
            held.clear()
    sys.stdout.write("".join(held))
    sys.stdout.flush()


def _edited_line(prompt: str) -> str | None:
    with suppress(ImportError):
        import_module("readline")  # gives input() the arrow keys
    try:
        return input(prompt).strip()
    except EOFError:
        print()
        return None


def read_line(prompt: str = "") -> str | None:
    """None at the end of input. What comes from a pipe is echoed after its prompt, as a terminal would."""
    if prompt and sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        return _edited_line(prompt)
    print(prompt, end="", flush=True)
    data = sys.stdin.buffer.readline(_LONGEST_LINE) if sys.stdin else b""
    line = data.decode("utf-8-sig", "replace").strip()
    if prompt and not (data and os.isatty(0)):
        print(printable(line))
    return line if data else None


def tell(message: object) -> None:
    """Errors and progress go to standard error."""
    print(printable(str(message)), file=sys.stderr, flush=True)
