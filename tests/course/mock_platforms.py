"""Learning platforms, as far as their downloads and importers go. No live one was tried.

Canvas follows lib/content_zipper.rb, lib/gradebook_importer.rb and the assignment's
infer_comment_context_from_filename. Moodle follows mod/assign/feedback/offline and
mod/assign/feedback/file/importziplib.php.
"""

import csv
import io
import json
import re
import zipfile
from pathlib import PurePosixPath
from typing import NamedTuple


class Student(NamedTuple):
    number: int

    @property
    def id(self):
        return f"{700_000 + self.number}"

    @property
    def login(self):
        return f"st_{self.number}x"

    @property
    def email(self):
        return f"student{self.number}@example.org"

    @property
    def name(self):
        return f"Student {self.number}"


def write_csv(path, rows, separator=",", encoding="utf-8-sig"):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str) else json.dumps(content))
    return path


def read_csv(path):
    header, *lines = csv.reader(io.StringIO(path.read_bytes().decode("utf-8"), newline=""))
    assert all(len(line) == len(header) for line in lines)
    return header, lines


class Canvas:
    def __init__(self, students, assignments):
        """`assignments` gives the points possible of each title."""
        self.students = {str(5000 + student.number): student for student in students}
        self.titles = {str(31 + n): title for n, title in enumerate(assignments)}
        self.possible = assignments
        self.grades = {title: {} for title in assignments}
        self.attachments, self.current, self.feedback = {}, {}, {}

    def hand_in(self, student, files, late=False):
        self.current[student] = {}
        for name, content in files.items():
            attachment = str(90_000 + len(self.attachments))
            self.attachments[attachment] = (student, name)
            parts = [f"{student.number}student", *["LATE"] * late, str(5000 + student.number)]
            self.current[student]["_".join([*parts, attachment, name])] = content

    def download(self, path):
        return write_zip(path, {n: c for files in self.current.values() for n, c in files.items()})

    def export(self, path, separator=",", split_names=False):
        names = ["LastName", "FirstName"] if split_names else ["Student"]
        identity = [*names, "ID", "SIS User ID", "SIS Login ID", "Section"]
        pad, mark = [""] * (len(identity) - 1), ",00" if separator == ";" else ".00"
        rows = [
            [*identity, *(f"{title} ({id})" for id, title in self.titles.items()), "Final Score"],
            ["", *pad, *["Manual Posting"] * len(self.titles), ""],
            ["    Points Possible", *pad, *(f"{p}{mark}" for p in self.possible.values())],
        ]
        for account, student in self.students.items():
            name = [student.number, "Student"] if split_names else [f"{student.number}, Student"]
            grades = [self.grades[title].get(student, "") for title in self.possible]
            rows.append([*name, account, student.id, student.login, "A", *grades, "0"])
        name = ["Student", "Test"] if split_names else ["Student, Test"]
        return write_csv(path, [*rows, [*name, "99", "", "c0ffee", "A"]], separator)

    def import_grades(self, path):
        header, lines = read_csv(path)
        names = 2 if header[:2] == ["LastName", "FirstName"] else 1
        assert names == 2 or "Student" in header[0]
        assert "ID" in header[names] and len(header) > names + 2
        sis = header[names + 1 : names + 3] == ["SIS User ID", "SIS Login ID"]
        first = names + 2 + 2 * sis
        assert "Section" in header[first - 1]
        for position in range(first, len(header)):
            # A column that names no assignment's id would make a new one.
            grades = self.grades[self.titles[re.fullmatch(r".+ \((\d+)\)", header[position])[1]]]
            for line in lines:
                # An empty cell erases the grade.
                grades[self.students[line[names]]] = line[position].strip()

    def import_feedback(self, path):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                pieces = PurePosixPath(name).name.split("_")
                account, attachment = [piece for piece in pieces if piece.isdigit()][:2]
                student, display_name = self.attachments[attachment]
                assert student == self.students[account]
                self.feedback[student] = (display_name, archive.read(name))


class Moodle:
    HEADER = (
        *("Identifier", "Full name", "ID number", "Email address", "Status", "Grade"),
        *("Maximum Grade", "Grade can be changed", "Last modified (submission)"),
        *("Last modified (grade)", "Feedback comments"),
    )

    def __init__(self, students, maximum, header=HEADER, word="Participant ", joint="/"):
        self.students = {str(8000 + student.number): student for student in students}
        self.maximum, self.header, self.word, self.joint = maximum, header, word, joint
        self.files, self.late = {}, set()
        self.grades, self.comments, self.feedback = {}, {}, {}

    def hand_in(self, student, files, late=False):
        folder = f"{student.name}_{8000 + student.number}_assignsubmission_file{self.joint}"
        self.files[student] = {folder + name: content for name, content in files.items()}
        self.late |= {student} if late else set()

    def download(self, path):
        return write_zip(path, {n: c for files in self.files.values() for n, c in files.items()})

    def export(self, path):
        rows = [self.header]
        for participant, student in self.students.items():
            status = "Submitted for grading" if student in self.files else "No submission"
            status += " - 2 hours 5 mins late" * (student in self.late)
            identity = [self.word + participant, student.name, student.id, student.email]
            grade = [self.grades.get(student, ""), f"{self.maximum}.00", "Yes"]
            rows.append([*identity, status, *grade, "-", "-", self.comments.get(student, "")])
        return write_csv(path, rows)

    def import_grades(self, path):
        header, lines = read_csv(path)
        assert header == list(self.header)
        for line in lines:
            cells = dict(zip(self.HEADER, line, strict=True))
            student = self.students[cells["Identifier"][len(self.word) :]]
            assert cells["Last modified (grade)"] == "-"
            if cells["Grade"] and 0 <= float(cells["Grade"]) <= self.maximum:  # Else it is skipped.
                self.grades[student] = cells["Grade"]
            self.comments[student] = cells["Feedback comments"]

    def import_feedback(self, path):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                folder, file = name.split("/")
                _, participant, *plugin = folder.split("_", 4)
                assert plugin[:2] == ["assignsubmission", "file"] and file[0] not in ".~"
                self.feedback[self.students[participant]] = (file, archive.read(name))
