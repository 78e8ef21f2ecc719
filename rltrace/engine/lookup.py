"""The values of quantities at given moments, from one pass over a run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from rltrace.engine.run import Run
from rltrace.engine.snapshot import NoMeaning, Snapshot
from rltrace.model.errors import InputError, Problems
from rltrace.model.quantities import END, Ask, Claim, Moment, Quantity, Value
from rltrace.model.scenario import Scenario


def snapshots_at(scenario: Scenario, moments: Iterable[Moment]) -> Iterator[Snapshot]:
    """Each before the scenario's overwrites at that moment. Moments never reached are passed over."""
    if not (waiting := set(moments)):
        return
    run = Run(scenario)
    for frame in run.frames_as_computed():
        if frame.moment in waiting:
            yield run.snapshot(frame)
            waiting.remove(frame.moment)
            if not waiting:
                return
        if waiting == {END}:
            run.skim()
        if frame.moment in scenario.overwrites:
            run.overwrite(frame)


def by_moment(asks: Iterable[Ask]) -> dict[Moment, list[Quantity]]:
    grouped = defaultdict(list)
    for moment, quantity in asks:
        grouped[moment].append(quantity)
    return grouped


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
        last = {frame.moment.kind: frame.moment for frame in Run(scenario)}
        for moment, claim in unreached.items():
            has = f"Its last {moment.kind} is {last[moment.kind].number}." if moment.kind in last else ""
            kinds = ", ".join(f"{m.kind} N" if m.number else m.kind for m in last.values())
            mend = has or f"Its moments are {kinds}."
            problems.add(InputError(f"the run never reaches {moment}", claim.place, mend))
    problems.stop_if_any()
    return values
