import pytest
from classroom import Course, invoke, save, solution_notebook

from breadwater import cli


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return save(solution_notebook(), tmp_path_factory.mktemp("source") / "tiny.ipynb")


@pytest.fixture(scope="session")
def week1(tiny, tmp_path_factory):
    out = tmp_path_factory.mktemp("assigned") / "week1"
    result = invoke(cli.assign, out, "--from", tiny, "--nbgrader")
    assert result.exit_code == 0, result.output
    return out


@pytest.fixture
def course(week1, tmp_path):
    return Course(week1, tmp_path)
