"""rltrace schema"""

import json

from rltrace.cli.options import Output
from rltrace.cli.streams import emit


def command(output: Output = None) -> None:
    """Print the JSON Schema of a scenario, for editors.

    Example: rltrace schema -o rltrace.schema.json
    """
    from rltrace.reading.schema import json_schema

    emit([json.dumps(json_schema(), ensure_ascii=False, indent=2), "\n"], output)
