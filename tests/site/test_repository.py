import subprocess

import pytest

from breadwater.book import Book
from breadwater.errors import UserError
from breadwater.standalone.repository import Repository, find_repository

OURS = Repository("Dept-1", "stats.101")


def checkout(folder, remote):
    subprocess.run(["git", "init", "--quiet", folder], check=True)
    subprocess.run(["git", "remote", "add", "origin", remote], cwd=folder, check=True)
    return Book(folder)


@pytest.mark.parametrize(
    ("remote", "expected"),
    [
        ("https://github.com/Dept-1/stats.101", OURS),
        ("https://github.com/Dept-1/stats.101.git/", OURS),
        ("https://user:token@github.com/Dept-1/stats.101.git", OURS),
        ("git@github.com:Dept-1/stats.101.git", OURS),
        ("ssh://git@github.com/Dept-1/stats.101", OURS),
        ("https://git.example.org/Dept-1/stats.101", None),
        ("https://notgithub.com/Dept-1/stats.101", None),
        ("Dept-1/stats.101", None),
    ],
)
def test_only_a_github_remote_counts(tmp_path, remote, expected):
    assert find_repository(checkout(tmp_path, remote)) == expected


def test_the_option_outranks_the_environment_which_outranks_the_remote(tmp_path, monkeypatch):
    book = checkout(tmp_path, "https://github.com/upstream/book")
    monkeypatch.setenv("GITHUB_REPOSITORY", "fork/book")
    assert find_repository(book) == Repository("fork", "book")
    assert find_repository(book, "Dept-1/stats.101") == OURS
    assert find_repository(book, "none") is None


def test_a_repository_that_merely_encloses_the_book_is_not_used(tmp_path):
    checkout(tmp_path, "https://github.com/other/project")
    (tmp_path / "book").mkdir()
    assert find_repository(Book(tmp_path / "book")) is None


@pytest.mark.parametrize("option", ["", "book", "a/b/c", 'a/b"><i>', "a/..", "https://x.org/a/b"])
def test_a_bad_option_is_refused(tmp_path, option):
    with pytest.raises(UserError, match="OWNER/NAME"):
        find_repository(Book(tmp_path), option)


def test_site_addresses():
    assert OURS.site_url == "https://dept-1.github.io/stats.101/"
    assert Repository("Dept", "dept.github.io").site_url == "https://dept.github.io/"
