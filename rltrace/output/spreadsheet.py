"""CSV in which no text can be taken for a formula."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from rltrace.model.errors import printable
from rltrace.output.json_text import dumps
from rltrace.slides.records import Records

_OPERANDS = ("alpha", "reward", "gamma", "next_value")


def _field(value: object) -> object:
    if not isinstance(value, str):
        return value
    # A leading apostrophe is how a spreadsheet is told that a cell is text.
    return ("'" if value.lstrip().startswith(("=", "+", "-", "@")) else "") + printable(value)


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    buffer = io.StringIO()
    # Quoted text stays one cell even where the separator is a semicolon.
    writer = csv.writer(buffer, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(buffer, lineterminator="\n").writerow(map(_field, header))
    for row in rows:
        writer.writerow(map(_field, row))
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()
    yield buffer.getvalue()


def render_csv(records: Records) -> Iterator[str]:
    when = ("sweep", "iteration") if records.scenario.algorithm.plans else ("step", "episode")
    columns = (*when, "cell", "old", "new", "exact", "target")

    def rows() -> Iterator[list[object]]:
        for record in records:
            operands = record["operands"]
            usual = [operands.pop(name, None) for name in _OPERANDS]
            yield [*(record.get(column) for column in columns), *usual, dumps(operands) if operands else None]

    return csv_lines((*columns, *_OPERANDS, "other_operands"), rows())
