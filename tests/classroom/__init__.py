"""A seeded class of simulated students, whose arithmetic owes nothing to rltrace's own."""

from tests.classroom.marking import RATES, measure
from tests.classroom.problems import ALGORITHMS
from tests.classroom.report import main

__all__ = ["ALGORITHMS", "RATES", "main", "measure"]
