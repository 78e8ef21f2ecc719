"""Prints the table: python -m tests.classroom [ALGORITHM...]"""

import argparse
from collections import Counter
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.classroom.marking import RATES, measure
from tests.classroom.problems import ALGORITHMS


def print_row(name, counts):
    shares = [(counts[fault], counts[total]) for fault, total in RATES.items()]
    print(f"{name:18}" + "".join(f"{f'{n}/{of} {n / max(of, 1):6.1%}':>21}" for n, of in shares))


def main():
    parser = argparse.ArgumentParser(description="Measures how fairly rltrace marks a simulated class.")
    parser.add_argument("algorithms", nargs="*", default=ALGORITHMS)
    parser.add_argument("--problems", type=int, default=9, help="for each algorithm; each has 21 sheets")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="keep the files in this folder, and list the offenders")
    options, overall, offenders = parser.parse_args(), Counter(), []
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    print(" " * 18 + "".join(f"{fault:>21}" for fault in RATES))
    with TemporaryDirectory() as scratch, chdir(options.keep or scratch):
        for algorithm in options.algorithms:
            counts, found = measure(algorithm, options.problems, options.seed)
            print_row(algorithm, counts)
            overall += counts
            offenders += found
    print_row("overall", overall)
    for offender in offenders if options.keep else []:
        print(*offender, sep="\t")
