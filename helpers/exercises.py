"""Exercises that hand you your own numbers, then check or record your answers.

A student's notebook uses `Workbook`. A solution notebook uses the rest.
"""

from helpers.backstage.solution import exercise, monte_carlo, perhaps
from helpers.backstage.workbook import Workbook

__all__ = ["Workbook", "exercise", "monte_carlo", "perhaps"]
