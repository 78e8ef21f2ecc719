"""Marked sheets: feedback for each student, and the class at a glance."""

from collections import Counter
from collections.abc import Sequence

from rltrace.marking.class_marks import ClassMarks
from rltrace.marking.marker import Mark, Marked, class_mistakes
from rltrace.mistakes.catalogue import CATALOGUE
from rltrace.mistakes.verdicts import BLANK, CARRIED, RIGHT, ROUNDED, VERDICTS, WRONG
from rltrace.model.coursework import Unmarked
from rltrace.model.errors import Problem, listed
from rltrace.model.numbers import Notation
from rltrace.slides.blocks import Block, Box, Slide, Table, Tables, said
from rltrace.slides.errata import stated
from rltrace.slides.feedback import diagnosis
from rltrace.slides.spelling import spelled, spelled_quantity
from rltrace.slides.typeset import Typesetter

_TOLD = {
    RIGHT: "is right.",
    ROUNDED: "is right, but rounded.",
    CARRIED: "follows from your earlier numbers.",
    WRONG: "is wrong.",
}
_MOST_RIGHT = 12  # more right answers than this are only counted


def question_name(mark: Mark) -> str:
    return f"{mark.ask[0]}, {mark.ask[1]}"


def mark_blocks(mark: Mark, marked: Marked) -> list[Block]:
    return spelled(_verdict_blocks(mark, marked), marked.scenario)


def _verdict_blocks(mark: Mark, marked: Marked) -> list[Block]:
    claim, verdict, notation = mark.claim, mark.verdict, Notation(marked.scenario.digits)
    right = f"By the rule, {stated(mark.ask[1], mark.right, notation)}."
    if claim is None:
        return said(f"{question_name(mark)}: no answer. {right}")
    told = _TOLD[verdict.name]
    if payer := verdict.same_slip_as:
        told = f"follows from the same slip as {payer[1]} at {payer[0]}."
    text = f"{question_name(mark)}: {claim.text} {told}" + ("" if verdict.name == RIGHT else f" {right}")
    if verdict.name != WRONG:
        return said(text, style="good")
    unclear = f"{claim.text} may be the right value rounded, or it may be a mistake. Give more digits."
    return [
        *said(text, style="strong"),
        *(block._replace(joins=True) for block in said(unclear * verdict.is_unclear)),
        *diagnosis(claim, verdict, Typesetter(marked.scenario, notation)),
    ]


def _lines(marks: Sequence[Mark], marked: Marked) -> list[Block]:
    counts, blocks = Counter(mark.verdict.name for mark in marks), list[Block]()
    was_one_line = False
    for mark in marks:
        if mark.claim and (mark.verdict.name != RIGHT or counts[RIGHT] <= _MOST_RIGHT):
            first, *others = mark_blocks(mark, marked)
            blocks += [first._replace(joins=was_one_line and not others), *others]
            was_one_line = not others
    blanks = [f"{spelled_quantity(m.ask[1], marked.scenario)} at {m.ask[0]}" for m in marks if not m.claim]
    return blocks + said(
        f"{counts[RIGHT]:,} answers are right." if counts[RIGHT] > _MOST_RIGHT else "",
        f"Blank ({counts[BLANK]:,}): {listed(blanks, 6)}." if blanks else "",
    )


def label_of(marked: Marked) -> str:
    return marked.sheet.owner.student or marked.sheet.file


def _as_sentence(problem: Problem) -> str:
    return f"{problem.cause[:1].upper()}{problem.cause[1:]}. {problem.mend}".strip()


def unmarked_slide(unmarked: Unmarked) -> Slide:
    """A fault in the key is not for the student to read."""
    file, owner, error = unmarked
    own = [problem for problem in error.problems if problem.is_in(file)]
    blocks = said(file, style="muted") + said(*map(_as_sentence, own), style="slip")
    return Slide(f"{owner.student or file}: not marked", blocks)


def feedback_slide(marked: Marked) -> Slide:
    file, (variant, student, *_), _, problems, conflicts = marked.sheet
    origin = ", ".join(filter(None, (student and file, variant and f"variant {variant}")))
    blocks = said(origin, style="muted") + said(*map(_as_sentence, conflicts), style="slip")
    blocks += _lines(marked.marks, marked)
    blocks += said(
        *(f"Line {p.place.line if p.place else '?'} cannot be read: {p.cause}. {p.mend}" for p in problems),
        style="slip",
    )
    if marked.unasked:
        blocks += [*said("Not asked for, so without marks:", style="strong"), *_lines(marked.unasked, marked)]
    if lacking := [f"{claim.quantity} at {claim.moment}" for claim in marked.meaningless]:
        blocks += said(f"The run has no {listed(lacking, 6)}.", style="slip")
    return Slide(f"{label_of(marked)}: {marked.score} of {len(marked.marks)}", blocks)


def doubts(marks: ClassMarks, variant_count: int) -> list[str]:
    """What the lecturer should look into, though it may be in order."""
    every = marks.marked
    people = Counter((marked.sheet.owner.student.casefold(), marked.sheet.owner.email) for marked in every)
    variants = Counter(marked.sheet.owner.variant for marked in every)
    found = []
    for marked in every:
        file, (variant, student, email, _), *_ = marked.sheet
        if marked.sheet.conflicts:
            continue
        if variant and marked.unasked and any(mark.claim is None for mark in marked.marks):
            found.append(f"{file}: it answers other questions than those of {variant}. Is that its variant?")
        if student and people[student.casefold(), email] > 1:
            found.append(f"{file}: there is more than one sheet of {student}.")
        elif variant and variants[variant] > 1 and len(every) <= variant_count:
            found.append(f"{file}: variant {variant} is on {variants[variant]} sheets. Is that meant?")
    return found


def class_slide(marks: ClassMarks) -> Slide:
    def row(marked: Marked) -> list[Box]:
        numbers = (f"{marked.score}/{len(marked.marks)}", *map(str, marked.verdicts.values()))
        return [Box(label_of(marked)), *map(Box, numbers)]

    every, rows = marks.marked, list(map(row, marks.marked))
    rows += [
        [Box(owner.student or file), *[Box("-", "muted")] * (1 + len(VERDICTS))]
        for file, owner, _ in marks.unmarked
    ]
    blocks = [Block(Tables([Table(["sheet", "score", *VERDICTS], rows)]))]
    if every:
        share = sum(marked.score / len(marked.marks) for marked in every) / len(every)
        blocks += said(f"{len(every):,} marked, with a mean of {share:.0%}.")
    answers = class_mistakes(every)
    sheets = Counter(mistake for marked in every for mistake in marked.mistakes)
    if common := [
        f"{mistake} on {count:,} of {len(every):,} sheets, {answers[mistake]:,} in all: "
        f"{every[0].scenario.symbols.in_sentence(CATALOGUE[mistake])}."
        for mistake, count in sheets.most_common(8)
    ]:
        blocks += [
            *said("The commonest mistakes", style="strong"),
            *(b._replace(joins=True) for b in said(*common)),
        ]
    for title, files in (
        ("Not marked, as they cannot be read", [each.file for each in marks.unmarked]),
        ("To be looked at", [each.sheet.file for each in every if each.sheet.conflicts]),
    ):
        blocks += said(f"{title}: {listed(files, 50)}.", style="slip") if files else []
    return Slide("The class", blocks)
