"""A terminal that gives single keys, and is always put back as it was."""

import codecs
import os
import re
import select
import signal
import sys
import termios
import tty
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

RESIZED, ESCAPE = "resized", "escape"
_ENTER, _LEAVE = (
    "\x1b[?1049h\x1b[?25l\x1b[?7l",
    "\x1b[?7h\x1b[?25h\x1b[?1049l",
)  # own screen; no cursor; no wrap
_KEY = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\r\n|.", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b(\[[0-?]*|O)?\Z")
_SEQUENCE_WAIT = 0.03  # seconds in which the rest of an arrow key may follow its escape
_NAMES = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end"}
_NAMES |= {"1~": "home", "4~": "end", "5~": "page up", "6~": "page down"}
_CONTROLS = {"\r": "enter", "\n": "enter", "\r\n": "enter", "\x7f": "erase", "\b": "erase", "\x1b": ESCAPE}


class Keyboard:
    def __init__(self, wake_up: int) -> None:
        self.fd, self.wake_up = sys.stdin.fileno(), wake_up
        self.keys: deque[str] = deque()
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def _read(self) -> str:
        if not (data := os.read(self.fd, 4096)) or b"\x04" in data:
            raise EOFError
        return self.decoder.decode(data)

    def key(self) -> str:
        """A character, or a name. Keys that arrive together are given one by one."""
        while not self.keys:
            ready, _, _ = select.select([self.fd, self.wake_up], [], [])
            if self.wake_up in ready:
                os.read(self.wake_up, 4096)
                return RESIZED
            text = self._read()
            while _UNFINISHED.search(text) and select.select([self.fd], [], [], _SEQUENCE_WAIT)[0]:
                text += self._read()
            for key in _KEY.findall(text):
                self.keys.append(
                    _CONTROLS.get(key) or (key if len(key) == 1 else _NAMES.get(key[2:], "other"))
                )
        return self.keys.popleft()


@contextmanager
def single_keys() -> Iterator[Keyboard]:
    fd = sys.stdin.fileno()
    usual = termios.tcgetattr(fd)

    def enter() -> None:
        tty.setcbreak(fd, termios.TCSANOW)  # keeps what was typed ahead
        os.write(sys.stdout.fileno(), _ENTER.encode())

    def leave() -> None:
        termios.tcsetattr(fd, termios.TCSANOW, usual)
        os.write(sys.stdout.fileno(), _LEAVE.encode())

    def suspend(*_: object) -> None:
        leave()
        os.kill(os.getpid(), signal.SIGSTOP)
        enter()

    def stop(number: int, _: object) -> None:
        sys.exit(128 + number)

    wake_up, alarm = os.pipe()
    os.set_blocking(alarm, False)
    signal.set_wakeup_fd(alarm)
    signal.signal(signal.SIGWINCH, lambda *_: None)
    signal.signal(signal.SIGTSTP, suspend)
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
        signal.signal(number, stop)
    try:
        enter()
        yield Keyboard(wake_up)
    finally:
        leave()
