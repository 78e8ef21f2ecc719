"""Round numbers for an axis."""

import math


def ticks(low: float, high: float, most: int = 6) -> dict[float, str]:
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    gap = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= most)
    values = (gap * index for index in range(math.ceil(low / gap - 1e-9), math.floor(high / gap + 1e-9) + 1))
    return {value: f"{value:.10g}" for value in values}
