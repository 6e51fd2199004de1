"""One student's feedback: a list of blocks, which makes either a page or a notebook."""

import json
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from markupsafe import Markup, escape

from breadwater.exercises.key import Key, Question
from breadwater.exercises.scoring import Part
from breadwater.grade.reports.comments import comments_in
from breadwater.grade.reports.pages import givens, number, page, table
from breadwater.grade.reports.rendering import Renderer, with_attachments
from breadwater.grade.rows import Row
from helpers.backstage.handed_in import digest
from helpers.backstage.variants import Data


class Block(NamedTuple):
    text: str
    kind: Literal["html", "prose", "quoted"] = "prose"  # the last two are Markdown


def file_name(student: str) -> str:
    """A file name that is safe on every system, and that no other ID shares."""
    plain = re.sub(r"[^a-z0-9@_-]", "_", student)[:40]
    return f"id-{plain}.html" if plain == student else f"id-{plain}.{digest(student)}.html"


def blocks(key: Key, row: Row, solutions: bool) -> list[Block]:
    found = list(_overview(key, row))
    if row.parts or row.written or row.points:
        for question in key.questions:
            found += _exercise(key, question, row, solutions)
    return [block for block in found if block.text]


def as_page(key: Key, blocks: list[Block], renderer: Renderer) -> bytes:
    body = "\n".join(
        text if kind == "html" else f'<div class="{kind}">{renderer.markdown(text)}</div>'
        for text, kind in blocks
    )
    return page("feedback.html", key, body=renderer.with_pictures(Markup(body)))


def as_notebook(blocks: list[Block]) -> bytes:
    """Text cells only, so that it reads the same untrusted, and there is nothing to run."""
    cells = [
        # In a text cell, two dollar signs would start a formula even inside HTML.
        text.replace("$", "<span>$</span>") if kind == "html" else text
        for text, kind in blocks
    ]
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": {},
        "cells": [{"cell_type": "markdown", "metadata": {}, "source": text} for text in cells],
    }
    return json.dumps(notebook).encode()


def variant_of(key: Key, question: Question, row: Row) -> Data:
    """The numbers that the student worked with, which a corrected ID does not change."""
    if not question.variants:
        return {"givens": {}}
    judged = [part.variant for part in row.parts.get(question.auto_column, []) if part.variant]
    signed = row.counted.records[-1].student if row.counted and row.counted.records else row.student
    return judged[-1] if judged else key.variant(question, signed)


def verdict(part: Part) -> Markup:
    kind, sign = ("right", "✓") if part.right else ("wrong", "✗")
    return Markup(f'<span class="{kind}">{sign} {escape(part.message)}</span>')


def _html(template: str, *values: object) -> Block:
    return Block(template.format(*map(escape, values)), "html")


def _overview(key: Key, row: Row) -> Iterator[Block]:
    yield _html('<h1>Feedback for {}</h1><p class="aside">{}</p>', row.student, key.assignment)
    if row.excused:
        yield _html("<p><strong>You are excused from this assignment.</strong></p>")
    elif row.total is not None:
        whole = row.overall is not None or len(row.points) == len(key.columns)
        total = f"{number(row.total)} of {sum(key.columns.values())} points"
        remarks = {
            "Your instructor set this mark in place of the sum below.": row.overall is not None,
            "It was handed in late.": row.late,
            f"A penalty of {number(row.penalty)} has been taken off.": row.penalty,
            f"A bonus of {number(row.bonus)} has been added.": row.bonus,
        }
        total += "." if whole else " so far."
        yield _html("<p><strong>{}</strong> {}</p>", total, " ".join(filter(remarks.get, remarks)))
    if not (row.parts or row.written or row.finished):
        problem = f"Your notebook could not be graded: {row.status}."
        yield _html('<p class="notice">{} Please speak to your instructor.</p>', problem)
    if row.comment:
        yield _html("<h3>From your instructor</h3>")
        yield Block(row.comment)


def _exercise(key: Key, question: Question, row: Row, solutions: bool) -> Iterator[Block]:
    yield _html("<h2>{}</h2>", question.title)
    variant = variant_of(key, question, row)
    statement = question.statement_for(variant)
    yield Block(statement)
    # A given that the statement names in its prose now stands there as a number.
    unstated = {
        name: value
        for name, value in variant["givens"].items()
        if f"`{name}`" in statement or f"`{name}`" not in question.statement
    }
    if unstated:
        yield _html("<p>You were given {}.</p>", givens(unstated))
    if question.auto_points:
        yield _score("Your numbers", question.auto_column, key, row)
        if parts := row.parts.get(question.auto_column):
            answers = [[part.name, number(part.value), verdict(part)] for part in parts]
            yield _html("{}", table(["Part", "Your answer", "Result"], answers))
        yield from _comments(question.auto_column, row)
    if question.written_points:
        yield _score("Your written answer", question.written_column, key, row)
        yield Block(question.prompt)
        if written := row.written.get(question.written_column):
            text = with_attachments(written.text, written.attachments)
            yield Block(text or "*No answer was found.*", "quoted")
        yield from _comments(question.written_column, row)
    if solutions:
        yield from _solution(question, variant)


def _score(label: str, column: str, key: Key, row: Row) -> Block:
    if column not in row.points:
        return _html("<h3>{}: not marked yet</h3>", label)
    return _html("<h3>{}: {} of {}</h3>", label, number(row.points[column]), key.columns[column])


def _comments(column: str, row: Row) -> Iterator[Block]:
    if column in row.marks and (comments := comments_in(row.marks[column].comment)):
        lines = [
            f"- {text}" + (f" (**{points:+g}**)".replace("-", "−") if points else "")
            for text, points in comments
        ]
        yield Block("\n".join(["**From your marker**", "", *lines]))


def _solution(question: Question, variant: Data) -> Iterator[Block]:
    if question.solution or question.parts:
        yield _html("<h3>Solution</h3>")
        yield Block(question.solution)
    if question.parts:
        values = [
            [part, number(variant["answer"][part]), f"± {variant['within'][part]:.2g}"]
            for part in question.parts
        ]
        yield _html("{}", table(["Part", "With your numbers", "Accepted within"], values))
    if question.model_answer:
        yield _html("<h3>Model answer</h3>")
        yield Block(question.model_answer)
