import pytest
from classroom import Course, invoke, run, save, solution_notebook

from breadwater import cli
from breadwater.assign import assignment
from breadwater.exercises import pool


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return save(solution_notebook(), tmp_path_factory.mktemp("source") / "tiny.ipynb")


@pytest.fixture(scope="session")
def week1(tiny, tmp_path_factory):
    out = tmp_path_factory.mktemp("assigned") / "week1"
    result = invoke(cli.assign, out, "--from", tiny, "--nbgrader")
    assert result.exit_code == 0, result.output
    return out


@pytest.fixture(scope="session")
def week1_without_kernel(tiny, tmp_path_factory):
    """The same assignment with its cells run in this process, for the quick tests."""
    out = tmp_path_factory.mktemp("assigned") / "week1"
    with pytest.MonkeyPatch.context() as patch:
        for module in (assignment, pool):
            patch.setattr(module, "execute", lambda notebook, *_: run(notebook))
        result = invoke(cli.assign, out, "--from", tiny)
    assert result.exit_code == 0, result.output
    return out


@pytest.fixture
def course(week1_without_kernel, tmp_path):
    return Course(week1_without_kernel, tmp_path)
