"""Turn rows into the report folder: the instructor's pages and each student's feedback."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from breadwater.exercises.key import Key
from breadwater.grade.reports import feedback
from breadwater.grade.reports.marking import marking_page
from breadwater.grade.reports.rendering import Renderer
from breadwater.grade.reports.sheets import to_mark_csv
from breadwater.grade.reports.summary import summary_pages
from breadwater.grade.rows import Change, Row


@dataclass
class Reports:
    key: Key
    rows: list[Row]
    notices: list[str]
    changes: Sequence[Change] = ()
    solutions: bool = False  # whether feedback gives the worked solution
    marks_folder: str = ""  # where a file saved from the marking page belongs
    left_out: Sequence[Row] = ()
    _renderer: Renderer = field(default_factory=Renderer, init=False)

    def files(self) -> dict[str, bytes]:
        """The report folder."""
        files = summary_pages(self.key, self.rows, self.notices, self.changes, self._renderer)
        rows = [*self.rows, *self.left_out]
        files["written.html"] = marking_page(self.key, rows, self.marks_folder, self._renderer)
        files["to_mark.csv"] = to_mark_csv(self.key, self.rows)
        for row in self.rows:
            if row.student and (row.file or row.comment):
                files[f"feedback/{feedback.file_name(row.student)}"] = self.feedback_html(row)
        return files

    def feedback_html(self, row: Row) -> bytes:
        blocks = feedback.blocks(self.key, row, self.solutions)
        return feedback.as_page(self.key, blocks, self._renderer)

    def feedback_notebook(self, row: Row) -> bytes:
        return feedback.as_notebook(feedback.blocks(self.key, row, self.solutions))
