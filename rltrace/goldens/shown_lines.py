"""The equations and the sentences of a golden, held against the run."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from rltrace.engine.snapshot import LearningSnapshot, Snapshot, probabilities_of
from rltrace.goldens.plain_text import Paragraph
from rltrace.goldens.shown_numbers import DECIMAL, NUMBER, Difference, differs, shows, shows_in_order
from rltrace.mistakes.precision import holds, is_right
from rltrace.model.events import Choice, Plan, Transition, Update
from rltrace.model.numbers import too_long
from rltrace.model.quantities import Cell, Quantity, Value
from rltrace.model.terms import Term, leaf
from rltrace.parsing.values import as_number

_INDEX = "[₀-₉]+"
_EQUATION = re.compile(rf"((?:max |Σ π·)?[QVNGEw][12]?\(.*?\)|δ|g{_INDEX}) (?::=|=|≈) (.*)")
_UNKNOWN = re.compile(r"V\((?:[^()]|\([^()]*\))*\)")
_ARITHMETIC = re.compile(r"(?:[-−+·/(), …=≈⁰¹²³⁴-⁹0-9.e]|max)+")
_RESULT = re.compile(rf"(?:^|[=≈] )({DECIMAL})$")
_STEP = re.compile(rf"We (?:take a{_INDEX} = (.*?) and )?observe r{_INDEX} [=≈] ({NUMBER})(.*)")
_CHOICE = re.compile(
    rf"a{_INDEX} ~ π\(.*?\)(?: with [ετ] [=≈] \S+)?: (.*?) "
    "(?:Say it is|So it is|The draw is|The trace takes) "
)


def _statements(paragraph: Paragraph) -> Iterator[tuple[int, str]]:
    """An equation that is too long for one line goes on, indented, in the next."""
    for index, line in enumerate(paragraph.lines):
        if not line.startswith("  "):
            following = paragraph.lines[index + 1 : index + 100]
            length = next(
                (i for i, later in enumerate(following) if not later.startswith("  ")), len(following)
            )
            yield paragraph.line + index, " ".join(" ".join([line, *following[:length]]).split())


class LineCheck:
    """`plan_cells` names the cells of a plan, whose backups are worked out on demand."""

    def __init__(self, snapshot: Snapshot, plan_cells: Mapping[str, Cell]) -> None:
        self.snapshot, self.plan_cells = snapshot, plan_cells
        self.frame, self.digits = snapshot.frame, snapshot.scenario.digits

    def differences(self, paragraph: Paragraph) -> Iterator[Difference]:
        text = paragraph.text
        if text.startswith(("The slide has ", "By the rule, ")):
            yield from ((paragraph.line, cause) for cause in self._errata(text))
            return
        for check in (self._step, self._episode, self._choices, self._largest_change, self._policy):
            yield from ((paragraph.line, cause) for cause in check(text))
        for line, statement in _statements(paragraph):
            if equation := _EQUATION.fullmatch(statement):
                yield from ((line, cause) for cause in self._equation(equation[1], equation[2]))

    def title(self, title: str) -> Iterator[str]:
        frame, snapshot = self.frame, self.snapshot
        counts = {"step": frame.steps, "episode": frame.episodes}
        for text, unit in re.findall(r"([0-9,]+) (step|episode)", title):
            if text != f"{counts[unit]:,}":
                yield f"the golden shows {text} {unit}s, and the run has {counts[unit]:,}"
        alpha = snapshot.working(Quantity("alpha")) if " · " in title else None
        epsilons = [choice.parameter for choice in frame.all(Choice)]
        epsilons += [snapshot.exploration()] if isinstance(snapshot, LearningSnapshot) else []
        used: dict[str, Sequence[Value]] = {"k": [frame.episodes], "ε": epsilons, "τ": epsilons}
        for name, text in re.findall(r"([kεταη]) [=≈] (\S+)", title):
            values = used.get(name, [alpha.value if alpha else None])
            if not any(shows(text, value, self.digits) for value in values):
                yield differs(
                    f"{name} at {snapshot.moment}", text, values[-1] if values else None, self.digits
                )

    @cached_property
    def _workings(self) -> dict[str, list[Term]]:
        """A cell may be written several times at one moment."""
        terms = defaultdict(list)
        for update in self.frame.all(Update):
            if update.term:
                terms[str(update.cell)].append(term := update.working)
                for part in term.walk():
                    if part.kind == "part" and part.cell and part.cell != update.cell:
                        terms[str(part.cell)].append(part.children[0])
        return terms

    def _equation(self, name: str, right: str) -> Iterator[str]:
        arithmetic = _UNKNOWN.sub("", right)
        if not _ARITHMETIC.fullmatch(arithmetic) or right.endswith("."):
            return  # It is the rule in symbols, or the end of a sentence.
        planned = self.snapshot.working(self.plan_cells[name]) if name in self.plan_cells else None
        terms, moment = [planned] if planned else self._workings.get(name, []), self.snapshot.moment
        if not terms:
            yield f"the golden works out {name} at {moment}, and the run does not"
            return
        result = _RESULT.search(arithmetic) if arithmetic == right else None
        # A fraction that has grown too long is stored, and shown, as a float.
        values = [
            float(term.value) if isinstance(term.value, Fraction) and too_long(term.value) else term.value
            for term in terms
        ]
        if result and not any(shows(result[1], value, self.digits) for value in values):
            yield differs(f"{name} at {moment}", result[1], terms[-1].value, self.digits)
        elif not any(self._has_operands(arithmetic, result, term) for term in terms):
            yield f"the golden works out {name} at {moment} from other numbers than the run does"

    def _has_operands(self, arithmetic: str, result: re.Match[str] | None, term: Term) -> bool:
        """A line with a result has a named part as one number. An equation to be solved writes it out."""
        if result:
            arithmetic = arithmetic[: result.start()]
            term = term.rewritten(lambda part: leaf(part.role, part.value) if part.cell else None)
        operands = [part.value for part in term.walk() if part.kind == "leaf"]
        texts = re.findall(DECIMAL if term.kind == "/" else NUMBER, arithmetic)
        return shows_in_order(texts, operands, self.digits)

    def _episode(self, text: str) -> Iterator[str]:
        if not (shown := re.search(rf"\be{_INDEX} = (.*?)(?: The episode is cut off.*)?$", text)):
            return
        items = (item for s, a, r, s2, _ in self.frame.trail for item in (s, a, r, s2))
        for typed in shown[1].removeprefix("…, ").split(", "):
            if not any(
                typed == item if isinstance(item, str) else shows(typed, item, self.digits) for item in items
            ):
                yield f"the golden shows another episode at {self.snapshot.moment}"
                return

    def _step(self, text: str) -> Iterator[str]:
        if not (shown := _STEP.search(text)):
            return
        (action, reward, rest), step = shown.groups(""), self.frame.first(Transition)
        next_state = re.sub(rf"^, s{_INDEX} = ", "", rest)
        is_same_state = step and (next_state == rest or next_state.startswith(f"{step.next_state}."))
        if not (step and action == step.action and shows(reward, step.reward, self.digits) and is_same_state):
            yield f"the golden shows another action, reward or next state at {self.snapshot.moment}"

    def _choices(self, text: str) -> Iterator[str]:
        policies = [probabilities_of(choice, self.snapshot.scenario) for choice in self.frame.all(Choice)]
        for shown, policy in zip(_CHOICE.findall(text), [*filter(None, policies), {}], strict=False):
            # Of many actions, only the chosen one is listed.
            found = re.fullmatch("".join(rf"(?:{re.escape(a)} ≈?({NUMBER}) ?)?" for a in policy), shown)
            pairs = zip(found.groups(), policy.values(), strict=True) if found else [("", None)]
            if not all(text is None or shows(text, chance, self.digits) for text, chance in pairs):
                yield f"the golden shows other probabilities at {self.snapshot.moment}: {shown}"

    def _largest_change(self, text: str) -> Iterator[str]:
        shown = re.match(rf"The largest change in this sweep is (?:about )?({DECIMAL})", text)
        plan = self.frame.first(Plan)
        if shown and plan and not shows(shown[1], plan.change, self.digits):
            yield differs(f"the largest change of {self.snapshot.moment}", shown[1], plan.change, self.digits)

    def _policy(self, text: str) -> Iterator[str]:
        if not text.startswith("The greedy policy: "):
            return
        snapshot, text = self.snapshot, text.removeprefix("The greedy policy")
        for state in snapshot.scenario.world.states:
            entry = re.escape(f"{state} → {' or '.join(snapshot.greedy(state))}")
            if re.search(rf"[:,] {re.escape(state)} → ", text) and not re.search(rf"[:,] {entry}[,.]", text):
                yield f"the golden shows another greedy action in {state} at {snapshot.moment}"
        following = re.search(rf"Now k = ([0-9]+) and [ετ] [=≈] ({NUMBER})", text)
        if following and isinstance(snapshot, LearningSnapshot):
            now = [self.frame.episodes + 1, snapshot.exploration() or 0]
            if not shows_in_order(following.groups(), now, self.digits):
                yield f"the golden shows another k or ε after {snapshot.moment}"

    def _errata(self, text: str) -> Iterator[str]:
        """Of the source's version, only its result counts: which mistake explains it is no result."""
        errata = [claim for claim in self.snapshot.scenario.errata if claim.moment == self.snapshot.moment]
        if text.startswith("By the rule, "):
            numbers = re.findall(rf" [=≈] ({NUMBER})(?=\.? )", f"{text} ")
            values = [self.snapshot.value(claim.quantity) for claim in errata]
            if not all(any(shows(number, value, self.digits) for value in values) for number in numbers):
                yield f"the golden corrects the source to other values at {self.snapshot.moment}"
            return
        for claim in errata:
            typed = (
                f"{claim.quantity}={claim.text}"
                if claim.margin is None
                else f"{claim.quantity}≈{claim.text[1:]}"
            )
            if text.startswith(f"The slide has {typed} here."):
                result = _RESULT.search(text)
                value = as_number(result[1]) if result and not claim.why else claim.value
                if not (
                    holds(claim, value)
                    or is_right(claim.value, value, self.digits)
                    or is_right(value, claim.value, self.digits)
                ):
                    yield f"the golden works out another erratum than {typed}"
                return
        yield f"the golden shows an erratum at {self.snapshot.moment} that the scenario does not have"
