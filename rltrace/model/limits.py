"""The largest inputs that rltrace takes."""

from rltrace.model.errors import InputError, Place

FILE_BYTES = 10_000_000
NESTING = 50
STATES = 100_000
PAIRS = 2_000_000
STEPS = 10_000_000
EPISODE_STEPS = 100_000
SWEEPS = 100_000
UPDATES_A_STEP = 10_000
SCHEDULE_CHARACTERS = 200
NUMBER_DIGITS = 100
SHOWN_DIGITS = 15
RUNS = 1_000_000
SETTINGS = 100
VARIANTS = 2_000
EXERCISE_STEPS = 200
EXERCISE_QUESTIONS = 500
MARKED_QUESTIONS = 100_000

# Past these a run goes on in floats.
EXACT_DIGITS = 50
TOO_LONG = f"a fraction would pass {EXACT_DIGITS} digits"
EXACT_PLANNING_STATES = 100


def within(amount: int, limit: int, what: str, place: Place | None = None, mend: str = "") -> None:
    if amount > limit:
        raise InputError(f"{amount:,} {what}: the limit is {limit:,}", place, mend)
