"""The least that a Typer, Rich and PyYAML program can do: load 40 lines and print 12 tables."""

import typer
import yaml
from rich.console import Console
from rich.table import Table

TEXT = "".join(f"key{line}: [0, 0.1, 0]\n" for line in range(40))


def main():
    rows, console = list(yaml.safe_load(TEXT).values()), Console()
    for _ in range(12):
        table = Table("Q(s,a)", "left", "right", "eat")
        for state, row in zip("bcde", rows, strict=False):
            table.add_row(state, *map(str, row))
        console.print(table)


if __name__ == "__main__":
    typer.run(main)
