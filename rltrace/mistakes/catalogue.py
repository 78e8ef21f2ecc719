"""The catalogue of mistakes, which errata, check, the quiz and marking share."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from rltrace.mistakes.precision import holds, is_right, number_in
from rltrace.model.quantities import Claim, Quantity, Value
from rltrace.model.terms import Term

# Likeliest first. Each text completes "… is what you get".
CATALOGUE = {
    "other-rule": "with max Q(s′,·) for Q(s′,a′), or the reverse",
    "no-discount": "with γ left out",
    "old-value-kept": "by adding α·target to the old value, without taking the old value from the target",
    "no-step-size": "with the step size left out",
    "no-feature": "by adding α·δ to a weight, without multiplying by its feature",
    "no-replays": "with the replays left out",
    "no-reward": "with the reward left out",
    "no-bootstrap": "with the next value left out",
    "discounted-reward": "with γ on the reward too",
    "weights-swapped": "with α and 1 − α swapped",
    "alpha-gamma-swapped": "with α and γ swapped",
    "increment-only": "by giving the error or the change as the value, without adding it to the old one",
    "wrong-cell": "by updating (s′,a′), not (s,a)",
    "stale-value": "by reading a cell as it was before an earlier update",
    "terminal-bootstrap": "with the terminal state worth its starting value, not 0",
    "greedy-share": "by giving the greedy action only 1 − ε. It gets its share of ε too",
    "tie-rule": "with the other tie rule",
    "return-exponent": "with the powers of γ off by one",
    "visit-rule": "with another rule for which visits count",
    "not-averaged": "with the sum in place of the mean",
    "sweep-order": "with the other order of sweeping",
}
_RANK = {mistake: rank for rank, mistake in enumerate(CATALOGUE)}


class Rival(NamedTuple):
    """What a mistake gives in place of the right value."""

    mistake: str
    value: Value
    working: Term | None = None
    detail: str | Callable[[], str] = ""  # a text for this case, in place of the catalogue's
    written_to: Quantity | None = None  # if that is another cell

    @property
    def how(self) -> str:
        return self.detail() if callable(self.detail) else self.detail or CATALOGUE[self.mistake]


def _near(rivals: Iterable[Rival], claim: Claim, digits: int) -> Iterable[Rival]:
    """Most rivals are far off, which floats tell much sooner than fractions do."""
    if (given := number_in(claim.value)) is None:
        return rivals
    centre = float(given)
    reach = 0.02 * abs(centre) + 10.0**-digits + float(claim.margin or 0) + 1e-8
    return [
        r for r in rivals if (value := number_in(r.value)) is not None and abs(float(value) - centre) <= reach
    ]


def fitting(rivals: Iterable[Rival], claim: Claim, digits: int) -> list[Rival]:
    """Every mistake that gives the claim's number, once each, likeliest first."""
    found: dict[str, Rival] = {}
    for rival in _near(rivals, claim, digits):
        if holds(claim, rival.value) or is_right(claim.value, rival.value, digits):
            found.setdefault(rival.mistake, rival)
    return sorted(found.values(), key=lambda rival: _RANK[rival.mistake])
