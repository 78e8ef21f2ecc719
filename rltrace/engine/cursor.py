"""Moving through a run in both directions, by applying and undoing its updates."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import dropwhile, islice

from rltrace.engine.positions import position
from rltrace.engine.run import Run
from rltrace.engine.snapshot import Snapshot
from rltrace.model.events import Frame
from rltrace.model.quantities import END, START, Moment

WINDOW = 200_000  # events that are kept; going further back replays the run


class Cursor:
    """Frames go by their index, from the `first` moment to one that `is_last`."""

    def __init__(
        self,
        begin: Callable[[], Run],
        is_last: Callable[[Frame], bool] = lambda _: False,
        first: Moment = START,
    ) -> None:
        self.begin, self.is_last, self.first = begin, is_last, first
        self.last_position: int | None = None  # once the end has been seen
        self._restart()
        while self._weight < WINDOW and self._fetch():
            pass

    def _frames_of(self, run: Run) -> Iterator[Frame]:
        for frame in dropwhile(lambda frame: frame.moment != self.first, run):
            yield frame
            if self.is_last(frame):
                return

    def _restart(self) -> None:
        self.run = self.begin()
        self.scenario = self.run.scenario
        self._coming = self._frames_of(self.run)
        self._window = [next(self._coming)]
        self.memory = self.run.memory.copy()
        self.index = self._first = 0
        self._weight = self._weight_of(self._window[0])

    def _weight_of(self, frame: Frame) -> int:
        values = len(self.scenario.world.states) // 20 if self.scenario.algorithm.plans else 0
        return 1 + len(frame.events) + values

    def _fetch(self) -> bool:
        if (frame := next(self._coming, None)) is None:
            self.last_position = max(position(frame, self.scenario) for frame in self._window[-2:])
            return False
        self._window.append(frame)
        self._weight += self._weight_of(frame)
        return True

    def _forget_oldest(self) -> None:
        count = (self.index - self._first) // 2
        self._weight -= sum(map(self._weight_of, self._window[:count]))
        del self._window[:count]
        self._first += count

    @property
    def frame(self) -> Frame:
        return self._window[self.index - self._first]

    def snapshot(self) -> Snapshot:
        """Good until the cursor moves."""
        return self.run.snapshot(self.frame, self.memory)

    def go_to(self, index: int) -> bool:
        """False if the run has no such frame; the cursor is then at its start or its end."""
        if max(index, 0) < self._first:
            self._restart()
        while self.index > max(index, 0):
            self.memory.undo(self.frame)
            self.index -= 1
        while self.index < index:
            ahead = self._window[self.index + 1 - self._first : index + 1 - self._first]
            for frame in ahead:
                self.memory.apply(frame)
            self.index += len(ahead)
            if self._weight > 2 * WINDOW:
                self._forget_oldest()
            if self.index < index and not self._fetch():
                break
        return self.index == index

    def go_to_position(self, wanted: int) -> bool:
        """To the step, sweep or iteration with this number."""

        def is_reached(frame: Frame) -> bool:
            return frame.moment == END or position(frame, self.scenario) >= wanted

        if self._first and is_reached(self._window[0]):
            self._restart()
        self.go_to(self._first + min(bisect_left(self._window, True, key=is_reached), len(self._window) - 1))
        while not is_reached(self.frame) and self.go_to(self.index + 1):
            pass
        return self.frame.moment != END and position(self.frame, self.scenario) == wanted

    def so_far(self, index: int | None = None) -> Iterator[Frame]:
        """Every frame from the start to this one, or to the current one."""
        count = 1 + (self.index if index is None else index)
        return islice(self._frames_of(self.begin()) if self._first else self._window, count)
