"""An exercise's numbers and answer boxes as HTML, which _static/exercises.js brings to life."""

from dataclasses import dataclass
from html import escape
from itertools import chain

import jinja2

from breadwater.exercises.audiences import givens_digest
from helpers.backstage.judging import NOT_RIGHT, RIGHT, targets
from helpers.backstage.variants import Data, in_prose

# With no blank line in what they make, Markdown passes it through as one block.
TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("breadwater.exercises"), autoescape=True, trim_blocks=True
)


@dataclass(frozen=True)
class AnswerBoxes:
    slug: str
    parts: list[str]
    variants: list[Data]  # the worked example first

    def in_prose(self) -> dict[str, str]:
        """The example's givens, marked so that fresh ones can take their place."""
        return {
            name: f'<span data-given="{escape(name)}">{escape(text)}</span>'
            for name, text in self._values(self.variants[0]).items()
        }

    def givens(self, statement: str) -> str:
        """The givens as code, in a fold that is open if the statement does not show them all."""
        example = self.variants[0]
        seen = {name for name in self._values(example) if f"`{name}`" in statement}
        unseen = seen != example["givens"].keys()
        return TEMPLATES.get_template("givens.html").render(
            python=self._as_python(example), open=unseen, slug=self.slug
        )

    def form(self) -> str:
        """A box for each part, and the table in which the browser looks an answer up."""
        messages = {NOT_RIGHT: 0}
        variants = [
            {
                "id": givens_digest(variant["givens"]),
                "values": self._values(variant),
                "python": self._as_python(variant),
                "targets": {
                    part: [
                        [rank, centre, radius, messages.setdefault(message, len(messages))]
                        for rank, centre, radius, message in chain(*targets(variant, part))
                    ]
                    for part in self.parts
                },
            }
            for variant in self.variants
        ]
        table = {"right": RIGHT, "otherwise": 0, "messages": [*messages], "variants": variants}
        return TEMPLATES.get_template("form.html").render(
            slug=self.slug, parts=self.parts, table=table
        )

    def _values(self, variant: Data) -> dict[str, str]:
        """The givens that fit in a sentence on every variant."""
        every = [in_prose(each["givens"], self.parts).keys() for each in self.variants]
        values = in_prose(variant["givens"], self.parts)
        return {name: text for name, text in values.items() if all(name in keys for keys in every)}

    def _as_python(self, variant: Data) -> str:
        """Code after which the givens have the names that the hints and the solution use."""
        givens = [
            f"    {name}=np.array({value!r}),"
            if isinstance(value, list)
            else f"    {name}={value!r},"
            for name, value in variant["givens"].items()
        ]
        imports = ["from types import SimpleNamespace"]
        if any(isinstance(value, list) for value in variant["givens"].values()):
            imports.append("import numpy as np")
        return "\n".join([*imports, f"{self.slug} = SimpleNamespace(", *givens, ")"])
