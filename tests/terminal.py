"""rltrace on a real pseudo-terminal, with an emulated screen."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time

import pyte


class Terminal:
    def __init__(self, *arguments, columns=80, rows=40):
        self.master, self.slave = pty.openpty()
        self.screen = pyte.Screen(columns, rows)
        self.stream, self.raw = pyte.ByteStream(self.screen), b""
        self._set_size(columns, rows)
        self.usual = termios.tcgetattr(self.slave)
        unset = ("COLUMNS", "LINES", "NO_COLOR")
        self.process = subprocess.Popen(
            [sys.executable, "-m", "rltrace", *map(str, arguments)],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env={**{key: value for key, value in os.environ.items() if key not in unset}, "TERM": "xterm"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)

    def _set_size(self, columns, rows):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._set_size(columns, rows)

    def _read(self, patience):
        if is_ready := select.select([self.master], [], [], patience)[0]:
            data = os.read(self.master, 1 << 16)
            self.raw += data
            self.stream.feed(data)
        return is_ready

    def settle(self):
        while self._read(0.05):
            pass

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def press(self, keys):
        os.write(self.master, keys.encode())

    def press_and_wait_for_output(self, keys):
        self.press(keys)
        assert select.select([self.master], [], [], 30)[0]

    def wait_for(self, text):
        deadline = time.monotonic() + 30
        while text not in self.text:
            assert time.monotonic() < deadline, f"{text!r} never came:\n{self.text}"
            self._read(0.05)
        self.settle()
        return self.text

    def finish(self):
        """The exit status."""
        deadline = time.monotonic() + 30
        while self.process.poll() is None:
            assert time.monotonic() < deadline, self.text
            self._read(0.05)
        self.settle()
        return self.process.returncode

    @property
    def is_restored(self):
        has_left = self.raw.count(b"\x1b[?1049h") == self.raw.count(b"\x1b[?1049l")
        return has_left and not self.screen.cursor.hidden and termios.tcgetattr(self.slave) == self.usual
