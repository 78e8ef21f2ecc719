"""rltrace list"""

from collections import defaultdict
from typing import Annotated

from rltrace.cli.options import Output, format_option
from rltrace.cli.streams import emit
from rltrace.output.formats import choose_format
from rltrace.output.json_text import dumps
from rltrace.parsing.document import read_document
from rltrace.parsing.nodes import plain
from rltrace.reading.files import bundled_scenarios, bundled_worlds

FORMATS = ("rich", "plain", "json")


def command(format_name: Annotated[str | None, format_option(FORMATS)] = None, output: Output = None) -> None:
    """List the bundled scenarios, by course, and the bundled worlds.

    Example: rltrace list
    """
    documents = {path.stem: plain(read_document(path)) for path in bundled_scenarios()}
    if choose_format(format_name, output, FORMATS) == "json":
        keys = ("course", "algorithm", "title", "source")
        scenarios = [
            {"name": name, **{key: document.get(key) for key in keys}} for name, document in documents.items()
        ]
        emit([dumps({"scenarios": scenarios, "worlds": bundled_worlds()}), "\n"], output)
        return
    courses, width = defaultdict(list), max(map(len, documents))
    for name, document in documents.items():
        courses[document["course"]].append(f"  {name:{width}}  {document['title']}\n")
    # The two lectures that rltrace was made for come first.
    ordered = sorted(
        courses,
        key=lambda course: (not course.startswith(("SMU", "Blackboard")), "Experiments" in course, course),
    )
    sections = [f"{course}\n{''.join(courses[course])}\n" for course in ordered]
    emit(
        [*sections, f"Worlds\n  {', '.join(bundled_worlds())}\n\nReplay one: rltrace run sarsa-lecture\n"],
        output,
    )
