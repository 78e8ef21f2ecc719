"""The values of quantities at given moments, from one pass over a run."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from threading import get_ident

from rltrace.engine.run import Run
from rltrace.engine.snapshot import NoMeaning, Snapshot
from rltrace.engine.timeline import Selection
from rltrace.model.errors import InputError, Problems
from rltrace.model.events import Frame
from rltrace.model.quantities import END, START, Ask, Claim, Moment, Quantity, Value
from rltrace.model.scenario import Scenario


def snapshots_at(scenario: Scenario, moments: Iterable[Moment]) -> Iterator[Snapshot]:
    """Each before the scenario's overwrites at that moment. Moments never reached are passed over."""
    if not (waiting := set(moments)):
        return
    for snapshot in _snapshots(Run(scenario, Selection(moments=set(waiting)))):
        if snapshot.moment in waiting:
            yield snapshot
            waiting.remove(snapshot.moment)
            if not waiting:
                return


def _snapshots(run: Run) -> Iterator[Snapshot]:
    for frame in run.frames_as_computed():
        yield run.snapshot(frame)
        if frame.moment in run.scenario.overwrites:
            run.overwrite(frame)


def by_moment(asks: Iterable[Ask]) -> dict[Moment, list[Quantity]]:
    grouped = defaultdict(list)
    for moment, quantity in asks:
        grouped[moment].append(quantity)
    return grouped


def _last_moments(scenario: Scenario) -> dict[str, Moment]:
    """The last of each kind, in the order of the run."""
    last = {frame.moment.kind: frame for frame in Run(scenario, Selection())}
    end = last[END.kind]
    counted = {kind: Moment(kind, n) for kind, n in (("step", end.steps), ("episode", end.episodes)) if n}
    return {START.kind: START, **counted} | {k: f.moment for k, f in last.items() if k not in counted}


def values_at(scenario: Scenario, claims: Sequence[Claim]) -> dict[Ask, Value]:
    """The right value for each claim. A claim or a note about something that the run lacks is an error."""
    grouped = defaultdict(list)
    for claim in claims:
        grouped[claim.moment].append(claim)
    unreached = {claim.moment: claim for claim in chain(scenario.notes, reversed(claims))}
    problems, values = Problems(), {}
    for snapshot in snapshots_at(scenario, list(unreached)):
        del unreached[snapshot.moment]
        for claim in grouped[snapshot.moment]:
            try:
                values[claim.moment, claim.quantity] = snapshot.value(claim.quantity)
            except NoMeaning as error:
                cause, _, mend = error.problems[0]
                problems.add(InputError(cause, claim.place, mend))
    if unreached:
        last = _last_moments(scenario)
        for moment, claim in unreached.items():
            has = f"Its last {moment.kind} is {last[moment.kind].number}." if moment.kind in last else ""
            kinds = ", ".join(f"{m.kind} N" if m.number else m.kind for m in last.values())
            mend = has or f"Its moments are {kinds}."
            problems.add(InputError(f"the run never reaches {moment}", claim.place, mend))
    problems.stop_if_any()
    return values


class Lookup:
    """Values that are asked for one by one. The run goes on from the last, or else begins again."""

    def __init__(self, scenario: Scenario, end: Snapshot | None = None) -> None:
        self.scenario = scenario
        self._snapshots = {END: end} if end and END not in scenario.overwrites else {}
        self._wanted: set[Moment] = set()
        self._coming: dict[int, Iterator[Snapshot]] = {}  # by thread, as no other can resume a run

    def __reduce__(self) -> tuple[type["Lookup"], tuple[Scenario]]:
        return Lookup, (self.scenario,)

    def _snapshot_at(self, moment: Moment) -> Snapshot | None:
        latest = next((each for each in self._snapshots.values() if each.moment != END), None)
        is_ahead = latest is not None and _comes_after(moment, latest.frame)
        self._wanted.clear()
        self._wanted.update([moment], self.scenario.overwrites)
        if not (is_ahead and get_ident() in self._coming):
            self._coming = {get_ident(): _snapshots(Run(self.scenario, Selection(moments=self._wanted)))}
        self._snapshots = {own: each for own, each in self._snapshots.items() if own == END}
        return next((each for each in self._coming[get_ident()] if each.moment == moment), None)

    def value(self, claim: Claim) -> Value:
        if snapshot := self._snapshots.get(claim.moment) or self._snapshot_at(claim.moment):
            self._snapshots[claim.moment] = snapshot
            with suppress(NoMeaning):
                return snapshot.value(claim.quantity)
        return values_at(self.scenario, [claim])[claim.ask]  # It says why there is no such value.


def _comes_after(moment: Moment, frame: Frame) -> bool:
    if moment.kind == frame.moment.kind:
        return moment.number > frame.moment.number
    return moment.number > {"step": frame.steps, "episode": frame.episodes - 1}.get(moment.kind, math.inf)
