"""Where a number may be the value rounded or a mistake, the rest of the sheet decides."""

import math
from collections.abc import Callable, Mapping, Sequence

from rltrace.mistakes.catalogue import Rival
from rltrace.mistakes.precision import number_in
from rltrace.mistakes.verdicts import RIGHT, WRONG, Verdict
from rltrace.model.numbers import decimals_of
from rltrace.model.quantities import Ask, Claim


def _decimals(claim: Claim) -> float:
    """Two at the least, since 0.1 may stand for 0.10."""
    return max(decimals_of(number_in(claim.value) or 0), 2)


class Habits:
    """`inexact` are the answers that earn their mark and were rounded, or worked out with rounding."""

    def __init__(
        self,
        claims: Mapping[Ask, Claim],
        verdicts: Mapping[Ask, Verdict],
        inexact: Sequence[Ask],
        rivals_of: Callable[[Sequence[Ask]], Mapping[Ask, Sequence[Rival]]],
    ) -> None:
        self.rivals_of = rivals_of
        clear = [verdict for verdict in verdicts.values() if verdict.name == WRONG and not verdict.is_unclear]
        self.mistakes_made = {rival.mistake for verdict in clear for rival in verdict.mistakes[:1]}
        self.right = [ask for ask, verdict in verdicts.items() if verdict.name == RIGHT]
        self.fewest_decimals = min((_decimals(claims[ask]) for ask in inexact), default=math.inf)
        self.most_decimals = max(map(_decimals, claims.values()), default=0)
        self.keeps_two_digits = any(verdicts[ask].is_coarse for ask in inexact)

    def suggest_rounding(self, claim: Claim, verdict: Verdict) -> bool:
        mistakes = {rival.mistake for rival in verdict.mistakes}
        if mistakes & self.mistakes_made:
            return False
        if verdict.is_coarse:
            return self.keeps_two_digits
        if self.fewest_decimals <= _decimals(claim):
            return True
        if self.most_decimals > _decimals(claim):
            return False
        if len(claim.text.partition(".")[2]) == _decimals(claim) and claim.text.endswith("0"):
            return True
        # A mistake is unlikely here if it would have shown in another answer, and did not.
        avoided = {rival.mistake for rivals in self.rivals_of(self.right).values() for rival in rivals}
        return mistakes <= avoided
