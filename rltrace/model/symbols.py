"""The letters that a course writes. They change what is shown, and never a value."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple, TypeVar

_GREEK = (
    "α alpha β beta γ gamma δ delta ε varepsilon ϵ epsilon ζ zeta η eta θ theta ι iota κ kappa λ lambda "
    "μ mu ν nu ξ xi π pi ρ rho σ sigma ς varsigma τ tau υ upsilon φ varphi ϕ phi χ chi ψ psi ω omega "
    "Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Φ Phi Ψ Psi Ω Omega"
)
GREEK = dict(re.findall(r"(\S) (\w+)", _GREEK))  # each letter with its name in TeX
# The letters of the quantities whose names are words.
LETTER_OF = {
    "alpha": "α",
    "delta": "δ",
    "epsilon": "ε",
    "pi": "π",
    "temperature": "τ",
    "return": "g",
}


Column = TypeVar("Column")


class Course(NamedTuple):
    """How a course writes a step and an update."""

    assignment: str = ":="
    letters: Mapping[str, str] = {}
    experience_letters: Mapping[str, str] = {}  # These are not used in planning, where nothing is random.
    error_letters: Mapping[str, str] = {}  # These are used where δ has a line of its own.
    counts_from_zero: bool = False  # Each episode starts in S₀, and its first reward is R₁.
    mixes_in_sample: bool = False  # An update is (1 − α)·old + α·sample.
    has_reward_last: bool = False  # A step is (s, a, s′, r).

    def outcome_columns(self, reward: Column, next_state: Column) -> dict[str, Column]:
        """By their titles, in the course's order."""
        return {"s′": next_state, "r": reward} if self.has_reward_last else {"r": reward, "s′": next_state}


NOTATIONS = {
    "lecture": Course(),
    "sutton-barto": Course(
        "←", {"g": "G", "G": "Sum"}, {"s": "S", "a": "A", "r": "R"}, counts_from_zero=True
    ),
    "berkeley": Course("←", error_letters={"δ": "difference"}, mixes_in_sample=True, has_reward_last=True),
}


class Symbols:
    """`letters` maps rltrace's letters to the course's. `names` are the user's own, and stay as they are."""

    def __init__(self, course: Course, letters: Mapping[str, str], names: Iterable[str]) -> None:
        self.course, self.letters, self._names = course, letters, names

    def __getitem__(self, letter: str) -> str:
        return self.letters.get(letter, letter)

    def of_table(self, name: str) -> str:
        """Q1 and Q2 follow Q."""
        letter = name.rstrip("12")
        return self[letter] + name[len(letter) :]

    @cached_property
    def _letter(self) -> str:
        """One of our letters on its own: not within a word, a subscript, or a name such as Q-learning."""
        own = "|".join(map(re.escape, self.letters))
        return rf"(?<![^\WΣ])(?<!['’])(?<!\w-)(?P<letter>{own})(?![^\W⁰¹²³⁴-⁹12]|-[a-z])(?![12](?<!Q[12]))"

    @cached_property
    def _in_formula(self) -> re.Pattern[str]:
        return re.compile(self._letter)

    @cached_property
    def _in_english(self) -> re.Pattern[str]:
        """The article is no action."""
        return re.compile(rf"(?<![^\s(])a(?= [^=~])|{self._letter}")

    @cached_property
    def _in_sentence(self) -> re.Pattern[str]:
        at_risk = sorted(filter(self._in_formula.search, set(self._names)), key=len, reverse=True)
        # A space within a name may have become one at which no line breaks.
        names = "|".join(re.escape(name).replace("\\ ", r"\s") for name in at_risk)
        return (
            re.compile(rf"(?<!\w)(?:{names})(?![\w(′])|{self._in_english.pattern}")
            if names
            else self._in_english
        )

    def _renamed(self, found: re.Match[str]) -> str:
        return self.letters[found["letter"]] if found["letter"] else found[0]

    def in_formula(self, text: str) -> str:
        return self._in_formula.sub(self._renamed, text) if self.letters else text

    def in_english(self, text: str) -> str:
        """For a sentence that holds none of the user's names."""
        return self._in_english.sub(self._renamed, text) if self.letters else text

    def in_sentence(self, text: str) -> str:
        return self._in_sentence.sub(self._renamed, text) if self.letters else text
