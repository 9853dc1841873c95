import pytest

from causalweave.api.progress import COMPILING, reporting


def said(capsys, progress, stages):
    with reporting(progress) as report:
        for stage in stages:
            report(stage, 0.5)
    printed, remarks = capsys.readouterr()
    assert printed == ""
    return remarks


@pytest.mark.parametrize(("progress", "times"), [(None, 1), (True, 1), (False, 0)])
def test_compiling_is_said_once_unless_silenced(capsys, progress, times):
    assert said(capsys, progress, ["compiling", "compiling", "sampling"]).count(COMPILING) == times


def test_outside_a_terminal_the_bar_needs_asking_for(capsys):
    assert said(capsys, None, ["sampling"]) == ""
    assert "50%" in said(capsys, True, ["sampling"])
