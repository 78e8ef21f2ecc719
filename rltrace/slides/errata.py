"""What the source prints, what it did to get there, and its table beside the right one."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from rltrace.mistakes.catalogue import Rival
from rltrace.mistakes.errata import Erratum
from rltrace.model.numbers import Notation
from rltrace.model.quantities import Claim, Quantity, Value
from rltrace.slides.blocks import GLUE, Block, Equation, Equations, Sentence, Span, said
from rltrace.slides.tables import TableView
from rltrace.slides.typeset import Typesetter, quantity_spans


def stated(quantity: Quantity, value: Value, notation: Notation) -> str:
    if isinstance(value, tuple):
        return f"{quantity} = {', '.join(value)}"
    if quantity.name in ("pi", "epsilon", "temperature", "alpha") and value is not None:
        shown = notation.ratio(value)
        return f"{Sentence(quantity_spans(quantity)).text} {shown.sign} {shown.text}"
    return notation.equation(quantity, value).replace(" ", GLUE)


def rival_line(rival: Rival, quantity: Quantity, typesetter: Typesetter) -> Equation | None:
    """The working that a mistake amounts to."""
    if rival.working is None:
        return None
    name = rival.written_to or quantity
    sign = ":=" if name.name in typesetter.scenario.stored_tables else "="
    has_one_part = not rival.working.find("values")
    return typesetter.line(name, rival.working, rival.working.value, sign, expanded=has_one_part)._replace(
        style="slip"
    )


def _as_typed(claim: Claim) -> str:
    return f"{claim.quantity}={claim.text}" if claim.margin is None else f"{claim.quantity}≈{claim.text[1:]}"


def _is_only_left_behind(erratum: Erratum, errata: Sequence[Erratum]) -> bool:
    """The cell that a wrong-cell slip should have written. The other cell's erratum tells the story."""
    tells = any(rival.written_to == other.claim.quantity for other in errata for rival in other.mistakes)
    return (
        tells
        and not erratum.claim.why
        and [(r.mistake, r.working) for r in erratum.mistakes] == [("wrong-cell", None)]
    )


def _reason(erratum: Erratum) -> str:
    if erratum.claim.why:
        return erratum.claim.why
    if erratum.is_carried:
        return "That follows from its earlier slip."
    if not erratum.mistakes:
        return "No known mistake gives that."
    first, *others = erratum.mistakes
    if first.mistake == "wrong-cell" and not others:
        return f"It updates {first.how.removeprefix('by updating ')}."
    return f"That is what you get {first.how}{''.join(f'; or {rival.how}' for rival in others)}."


def source_lines(errata: Sequence[Erratum], typesetter: Typesetter) -> list[Equation]:
    lines = []
    for erratum in errata:
        if not _is_only_left_behind(erratum, errata):
            quantity, rival = erratum.claim.quantity, next(iter(erratum.mistakes), None)
            line = rival_line(rival, quantity, typesetter) if rival else None
            lines.append(
                line or Equation(quantity_spans(quantity), "=", [Span(erratum.claim.text, "name")], "slip")
            )
    return lines


def errata_blocks(errata: Sequence[Erratum], typesetter: Typesetter, stage: int) -> list[Block]:
    blocks = []
    for erratum in errata:
        if _is_only_left_behind(erratum, errata):
            continue
        claim, rival = erratum.claim, next(iter(erratum.mistakes), None)
        line = rival_line(rival, claim.quantity, typesetter) if rival and not erratum.is_carried else None
        reason = _reason(erratum).removesuffix(".") + ":" if line else _reason(erratum)
        spans = [
            Span(f"The slide has {_as_typed(claim)} here. ", "slip"),
            Span(reason, "slip", is_verbatim=bool(claim.why)),
        ]
        blocks.append(Block(Sentence(spans), stage))
        blocks += [Block(Equations([line]), stage, joins=True)] if line else []
    return blocks


def going_on(errata: Sequence[Erratum], notation: Notation, as_printed: bool, stage: int) -> list[Block]:
    right = " and ".join(stated(erratum.claim.quantity, erratum.right, notation) for erratum in errata)
    if as_printed:
        return said("As printed: this is the slide's slip, not the rule's result.", style="slip", stage=stage)
    is_last = errata[0].claim.moment.kind == "end"
    return said(f"By the rule, {right}.{'' if is_last else ' We go on from there.'}", stage=stage)


def printed_sheet(sheet: TableView, errata: Sequence[Erratum]) -> TableView | None:
    """The tables with the listed cells as printed, if any cell is listed."""
    scenario = sheet.snapshot.scenario
    tabled = ("V", "Q") if scenario.algorithm.plans else scenario.tables
    claims = [erratum.claim for erratum in errata if erratum.claim.quantity.name in tabled]
    cells = {claim.quantity: claim.value for claim in claims if isinstance(claim.value, Fraction)}
    if not cells:
        return None
    left_behind = {erratum.claim.quantity for erratum in errata if _is_only_left_behind(erratum, errata)}
    changed = {*sheet.changed, *cells} - left_behind
    return replace(
        sheet, printed=cells, changed=changed, read=(), focus=sheet.states_in_play, is_compared=True
    )
