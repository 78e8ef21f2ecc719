"""The entry point: the list of commands, and the one place where errors become messages."""

import atexit
import errno
import gc
import os
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

import rltrace
from rltrace.cli.streams import tell
from rltrace.model.errors import InputError

BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 2, 130, 141
# Each is the function `command` of a file in this folder.
COMMANDS = {
    "run": "run",
    "check": "check",
    "list": "list_scenarios",
    "new": "new",
    "schema": "schema",
    "compare": "compare",
    "analyze": "analyze",
    "simulate": "simulate",
    "import-gym": "import_gym",
    "worksheet": "worksheet",
    "grade": "grade",
}


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"rltrace {rltrace.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Replay tabular reinforcement-learning traces, with the arithmetic of every update.

    Example: rltrace run sarsa-lecture.yaml
    """


def build_app(only: str | None = None) -> typer.Typer:
    """With one command known, the others are not loaded, which keeps the start quick."""
    app = typer.Typer(
        name="rltrace",
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(_root)
    for name, module in COMMANDS.items():
        if only not in COMMANDS or name == only:
            app.command(name)(import_module(f"rltrace.cli.{module}").command)
    return app


def _is_closed_pipe(error: BaseException | None) -> bool:
    """Windows reports a closed pipe as an invalid argument."""
    is_windows_pipe = os.name == "nt" and isinstance(error, OSError) and error.errno == errno.EINVAL
    return isinstance(error, BrokenPipeError) or (is_windows_pipe and not getattr(error, "filename", None))


def _run_command() -> None:
    try:
        build_app(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="rltrace")
    except SystemExit as stop:
        # Typer turns a closed pipe into the status 1, which here means that a check failed.
        if _is_closed_pipe(stop.__context__):
            raise BrokenPipeError from None
        raise
    finally:
        sys.stdout.flush()


def main() -> None:
    # Leaving by an exception clears away the drafts of files that are half written.
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        if signal.getsignal(signal.Signals[name]) is signal.SIG_DFL:
            signal.signal(signal.Signals[name], lambda number, _: sys.exit(128 + number))
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        # Greek letters must not depend on the locale.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    atexit.register(gc.freeze)  # Nothing needs collecting on the way out.
    # Idle threads of NumPy's own would take the cores from those of an experiment.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        _run_command()
    except InputError as error:
        tell(error)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except MemoryError:
        tell("rltrace: there is not enough memory for this")
        sys.exit(BAD_INPUT)
    except OSError as error:
        # Python would otherwise try the failed output again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if _is_closed_pipe(error):
            sys.exit(CLOSED_PIPE)
        tell(f"{error.filename or 'rltrace'}: {error.strerror}")
        sys.exit(BAD_INPUT)
