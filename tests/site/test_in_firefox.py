"""A smoke test in Firefox, from disk. Firefox speaks WebDriver BiDi, so it needs no driver."""

import json
import os
import re
import shutil
import subprocess
from contextlib import closing
from itertools import count

import pytest
import websocket
from visiting import LESSONS

pytestmark = pytest.mark.slow
UNTIL = """const until = async (test) => {
  while (!test()) await new Promise((done) => setTimeout(done, 50));
  return test();
};
const $ = (selector) => document.querySelector(selector);"""


class Firefox:
    def __init__(self, socket):
        self.socket, self.ids, self.errors = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (message := json.loads(self.socket.recv()))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def run(self, address, script):
        self.send("browsingContext.navigate", context=self.tab, url=address, wait="complete")
        program = f"(async () => {{ {UNTIL} {script} }})()"
        target = {"context": self.tab}
        reply = self.send("script.evaluate", expression=program, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"]["value"]


@pytest.fixture
def firefox(site, tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        on_linux_ci = os.environ.get("CI") and os.name == "posix" and os.uname().sysname == "Linux"
        (pytest.fail if on_linux_ci else pytest.skip)("This test needs Firefox on the PATH.")
    options = ["--headless", "--offline", "--profile", tmp_path, "--remote-debugging-port", "0"]
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([program, *options], text=True, **streams) as process:
        try:
            address = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))
            socket = websocket.create_connection(f"{address[0]}/session", 90, suppress_origin=True)
            with closing(socket):
                yield Firefox(socket)
        finally:
            process.terminate()


def test_a_reader_can_toss_answer_and_search(firefox, site):
    root = site.as_uri()
    toss = """$(".live").scrollIntoView();
      const status = await until(() => $(".live.alive [role=status]"));
      const before = await until(() => status.textContent);
      $(".live button").click();
      return until(() => status.textContent !== before);"""
    assert firefox.run(f"{root}/index.html", toss)

    lesson = f"{root}/{LESSONS[0].address}"
    answer = """$(".option.right summary").click(); return $("mjx-math").offsetWidth;"""
    assert firefox.run(lesson, answer) > 0
    assert firefox.run(lesson, """return $(".option[open]").textContent;""").count("Yes.") == 1

    first = firefox.run(f"{root}/search.html?q=R-hat", """return $(".results a").href;""")
    assert "lesson-4" in first
    assert firefox.run(first, """return $("mark").textContent;""").lower() == "r-hat"
    assert firefox.errors == []
