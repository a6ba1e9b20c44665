"""The installed command on a real X server, whose plugin the offscreen tests never load."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from assessor import Campaign
from tests.needs import need


@pytest.fixture
def display():
    need(shutil.which("Xvfb") and shutil.which("xdotool"), "Xvfb and xdotool are not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def eventually(condition):
    for _ in range(600):
        if found := condition():
            return found
        time.sleep(0.1)
    pytest.fail("it did not happen in a minute")


@pytest.mark.slow
def test_a_newcomer_opens_the_sample_types_a_name_and_grades(display, tmp_path):
    environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb", "XDG_CONFIG_HOME": str(tmp_path)}
    path = tmp_path / "sample.assessor"

    def xdotool(*arguments):
        return subprocess.run(["xdotool", *arguments], env=environment, capture_output=True, text=True).stdout.strip()

    def grade_until_it_counts():
        xdotool("key", "2")
        time.sleep(0.5)
        return campaign.qrels.grades("ana")

    with subprocess.Popen([sys.executable, "-m", "assessor", "demo", str(path)], env=environment) as program:
        try:
            window = eventually(lambda: xdotool("search", "--onlyvisible", "--name", "^Sample"))
            xdotool("windowfocus", "--sync", window)
            xdotool("type", "ana\r")
            with Campaign.open(path) as campaign:
                eventually(lambda: "ana" in [each.name for each in campaign.assessors()])
                grades = eventually(grade_until_it_counts)
            xdotool("key", "ctrl+q")
            assert program.wait(60) == 0
        finally:
            program.kill()
    assert {grade for of_topic in grades.values() for grade in of_topic.values()} == {2}
