"""The pages of a path: each slide at each of its stages."""

import sys

from rltrace.engine.positions import position, unit_of
from rltrace.engine.what_if import Path
from rltrace.model.quantities import END, START
from rltrace.slides.blocks import Slide
from rltrace.slides.presenter import Presenter


class Pages:
    """A move that cannot be made returns False, and changes nothing."""

    def __init__(self, path: Path, presenter: Presenter) -> None:
        self.path, self.cursor, self.presenter = path, path.cursor, presenter
        self.slide, self.stage = Slide("", []), 0
        self._settle(1)

    def _settle(self, direction: int) -> bool:
        """On the nearest frame in this direction that has a slide."""
        while True:
            is_shared = self.path.trunk is not None and self.cursor.index == 0
            if not is_shared and (slide := self.presenter.slide(self.cursor.snapshot())):
                self.slide, self.stage = slide, 0 if direction > 0 else slide.last_stage
                return True
            if not self.cursor.go_to(self.cursor.index + direction):
                return False

    def _turn(self, direction: int) -> bool:
        here = self.cursor.index
        if self.cursor.go_to(here + direction) and self._settle(direction):
            return True
        self.cursor.go_to(here)
        return False

    def forward(self) -> bool:
        if self.stage == self.slide.last_stage:
            return self._turn(1)
        self.stage += 1
        return True

    def back(self) -> bool:
        if self.stage == 0:
            return self._turn(-1)
        self.stage -= 1
        return True

    @property
    def _update_stages(self) -> set[int]:
        """The last update comes with whatever is said after it."""
        stages = [block.stage for block in self.slide.blocks if block.is_working]
        return {*stages[:-1], self.slide.last_stage}

    def next_update(self) -> bool:
        if not self.forward():
            return False
        self.stage = min(stage for stage in self._update_stages if stage >= self.stage)
        return True

    def previous_update(self) -> bool:
        if earlier := [stage for stage in self._update_stages if stage < self.stage]:
            self.stage = max(earlier)
            return True
        return self._turn(-1)

    def to_start(self) -> bool:
        self.cursor.go_to(0)
        return self._settle(1)

    def to_end(self) -> bool:
        self.cursor.go_to(sys.maxsize)
        return self._settle(-1)

    def jump(self, number: int) -> bool:
        """To the whole slide of a step, a sweep or an iteration."""
        if number == 0:
            return self.to_start()
        here = self.cursor.index
        if self.cursor.go_to_position(number) and self.cursor.index:
            return self._settle(-1)
        self.cursor.go_to(here)
        return False

    @property
    def place(self) -> str:
        frame, scenario, last = self.cursor.frame, self.cursor.scenario, self.cursor.last_position
        place = f"{unit_of(scenario)} {position(frame, scenario):,}" + (
            f" of {last or 0:,}" if last is not None else ""
        )
        if frame.moment in (START, END):
            place = str(frame.moment)
        elif frame.moment.kind == "episode":
            place = f"after {place}"
        stage = f", {self.stage + 1}/{self.slide.last_stage + 1}" if self.slide.last_stage else ""
        return ("what if: " if self.path.trunk else "") + place + stage
