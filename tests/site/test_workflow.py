"""The publishing jobs: against the rules in GitHub's docs, and against a repository on disk."""

import os
import subprocess
import sys

import pytest
import yaml
from tiny_book import REAL_BOOK

from breadwater.standalone.repository import Repository

WORKFLOW = REAL_BOOK.root / ".github/workflows/book.yml"
JOBS = yaml.safe_load(WORKFLOW.read_text(encoding="utf-8"))["jobs"]


def actions(job):
    return [step.get("uses", "").partition("@")[0] for step in job["steps"]]


def test_the_site_is_deployed_as_the_docs_of_pages_require():
    deploy = JOBS["deploy"]
    assert "actions/deploy-pages" in actions(deploy)
    assert "actions/upload-pages-artifact" in actions(JOBS[deploy["needs"]])
    assert deploy["permissions"] == {"pages": "write", "id-token": "write"}
    assert deploy["environment"]["name"] == "github-pages"


@pytest.mark.skipif(sys.platform == "win32", reason="The job runs on Linux.")
def test_notebooks_arrive_where_colab_looks_and_the_rest_of_the_branch_is_kept(tmp_path):
    script = next(
        step["run"] for step in JOBS["publish"]["steps"] if "git push" in step.get("run", "")
    )
    notebooks = tmp_path / "site/notebooks"
    notebooks.mkdir(parents=True)
    settings = {"RUNNER_TEMP": str(tmp_path), "GITHUB_SHA": "abc", "GIT_CONFIG_GLOBAL": os.devnull}

    def shell(commands):
        bash = ["bash", "-e", "-c", commands]
        return subprocess.check_output(bash, cwd=tmp_path, env=os.environ | settings, text=True)

    def in_a_new_checkout(commands):
        shell(
            f'rm -rf clone; git clone -q --depth 1 "file://$PWD/origin" clone; cd clone\n{commands}'
        )

    commit = "git add -A; git -c user.name=a -c user.email=a@example.org commit -qm a"
    shell(f"git init -q -b main origin; cd origin; echo a > README; {commit}")
    (notebooks / "old.ipynb").write_text("old")
    in_a_new_checkout(script)
    shell(f"cd origin; git switch -q gh-pages; echo a > CNAME; {commit}; git switch -q main")
    (notebooks / "old.ipynb").rename(notebooks / "globe.ipynb")
    in_a_new_checkout(script)
    in_a_new_checkout(script)  # With nothing new to publish.

    branch, path = Repository("a", "b").colab_url("globe.ipynb").split("/blob/")[1].split("/", 1)
    assert shell(f"git -C origin ls-tree -r --name-only {branch}").split() == ["CNAME", path]
