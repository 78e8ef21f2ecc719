"""Plain data as JSON."""

import json
import re
from collections.abc import Iterator, Mapping

from rltrace.slides.records import Record, Records

FORMAT = 1
_JSON_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")


def settings_data(settings: Mapping[str, object]) -> Record:
    """A value that is typed as a JSON number becomes one."""
    return {
        key: json.loads(text) if _JSON_NUMBER.fullmatch(text := str(value)) else text
        for key, value in settings.items()
    }


def dumps(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, allow_nan=False)


def render_json(records: Records) -> Iterator[str]:
    """One update a line, so that a long run streams."""
    yield f'{{"format": {FORMAT}, "algorithm": {dumps(records.scenario.algorithm.name)},\n "updates": ['
    for index, record in enumerate(records):
        yield f"{',' * (index > 0)}\n  {dumps(record)}"
    yield "]" + "".join(f',\n "{key}": {dumps(value)}' for key, value in records.ending().items()) + "}\n"
