"""Where a sheet can be read in two ways, a terminal is asked, and anything else gets a command for each."""

import json
import os
import select
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from panelaudit.auditing.folder import AuditFolder
from panelaudit.auditing.steps import import_answers
from panelaudit.collection.rows import read_kind
from panelaudit.errors import Ambiguity
from panelaudit.importers.settings import Settings
from support.history import QUICK
from support.importing import run

pytestmark = pytest.mark.slow

pty = pytest.importorskip("pty")

PROMPT = "Type a number from 1 to"
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def sheet(header, *cells, n_rows=30):
    """Each of `cells` lists the values that its column takes in turn."""
    rows = (",".join([f"i{n}", *(own[n % len(own)] for own in cells)]) for n in range(n_rows))
    return "\n".join([f"id,{header}", *rows]) + "\n"


SIDES, MIXED = ["pass", "fail"], ["pass", "fail", "fail"]
SCORES = sheet("gpt,claude,human", ["5", "1", "4", "2"], ["4", "2", "3", "1"], SIDES)
CRITERIA = sheet("tone_judge,facts_judge,human", SIDES, MIXED, SIDES)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def on_a_terminal(arguments, *keys):
    """Runs the command, and types the next of `keys` at each question. Gives its exit code and its screen."""
    terminal, own_end = pty.openpty()
    # Ctrl-C reaches only a process whose controlling terminal this is.
    start = (
        "import os, signal; os.login_tty(0); signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from panelaudit.cli import main; main()"
    )
    process = subprocess.Popen(
        [sys.executable, "-c", start, *arguments], stdin=own_end, stdout=own_end, stderr=own_end
    )
    os.close(own_end)
    screen, n_typed, deadline = b"", 0, time.monotonic() + 180
    try:
        while select.select([terminal], [], [], max(0, deadline - time.monotonic()))[0]:
            try:
                screen += (shown := os.read(terminal, 65536))
            except OSError:  # This is how Linux says that the other end is closed.
                break
            if not shown:
                break
            if screen.count(PROMPT.encode()) > n_typed:
                os.write(terminal, keys[n_typed].encode())
                n_typed += 1
        assert n_typed == len(keys), screen.decode()
        return process.wait(10), screen.decode()
    finally:
        process.kill()
        os.close(terminal)


def pass_mark(folder):
    return json.loads(Path(folder, "manifest.json").read_text())["imported_labels"][0]["pass_at"]


def test_a_terminal_is_asked_once():
    Path("s.csv").write_text(SCORES)
    arguments = ["audit", "s.csv", *(f"--var={name}={value}" for name, value in QUICK.items())]
    code, screen = on_a_terminal(arguments, "9\n", "\n", "3\n")
    assert (code, pass_mark("s-audit/s")) == (0, 4), screen
    assert "3. If 4 or more is a pass (--pass-at 4)" in screen
    assert list(json.loads(Path("s-audit/choices.json").read_text()).values()) == [{"pass_at": "4"}]

    code, screen = on_a_terminal(["import", "s.csv", "-o", "s-audit", "--force"])
    assert (code, "your earlier answer was taken" in screen) == (0, True), screen
    result = run(*arguments)
    assert (result.exit_code, pass_mark("s-audit/s")) == (0, 4), result.output
    assert result.output.index("taken for") < result.output.index("judged by")


@pytest.mark.parametrize(
    ("key", "exit_code", "message"),
    [("\x03", 130, "Stopped before the end."), ("\x04", 1, "panel-audit audit s.csv --pass-at 4")],
    ids=["Ctrl-C", "the end of the input"],
)
def test_no_answer_ends_with_a_message_and_leaves_nothing(key, exit_code, message):
    Path("s.csv").write_text(SCORES)
    code, screen = on_a_terminal(["audit", "s.csv"], key)
    assert (code, message in screen, "Traceback" in screen) == (exit_code, True, False), screen
    assert not Path("s-audit").exists()


@pytest.mark.skipif(not shutil.which("bash"), reason="the commands are pasted into bash")
@pytest.mark.parametrize(
    "text",
    [SCORES, CRITERIA, sheet('tone_judge,facts_judge,"human\n(Ann\'s $HOME)"', SIDES, MIXED, SIDES)],
    ids=["scores", "criteria", "a header with a line break"],
)
def test_elsewhere_each_reading_has_a_command_that_can_be_pasted(text):
    Path("-my sheet.csv").write_text(text)
    result = run("import", "--force", "-o", "it's here", "--", "-my sheet.csv")
    assert (result.exit_code, Path("it's here").exists()) == (1, False), result.output
    commands = [line for line in result.stderr.splitlines() if line.startswith("  panel-audit ")]
    collections = set()
    for command in commands:
        pasted = subprocess.run(["bash", "-c", command], env=ENVIRONMENT, capture_output=True, check=False)
        assert pasted.returncode == 0, (command, pasted.stderr)
        collections.add(Path("it's here/manifest.json").read_text())
    assert len(collections) == len(commands) > 1


def audited(text, answer=None, **options):
    """Imports into an audit's folder. `answer` is the number of a reading, from 0, if the user is there."""
    Path("s.csv").write_text(text)
    folder, ask = AuditFolder(Path("A"), "s"), lambda ambiguity: ambiguity.hints[answer]
    with folder.held():
        import_answers([Path("s.csv")], folder, Settings().given(options), None if answer is None else ask)


def test_an_answer_holds_for_a_sheet_that_has_grown_and_yields_to_a_flag():
    audited(CRITERIA, answer=1)
    audited(CRITERIA + "new,pass,pass,\n")
    assert {row["model"] for row in read_kind(Path("A/s"), "answers")} == {"facts_judge"}
    audited(CRITERIA, map="models=tone_judge")
    assert {row["model"] for row in read_kind(Path("A/s"), "answers")} == {"tone_judge"}


def test_an_answer_is_not_applied_to_a_sheet_that_it_no_longer_fits():
    audited(SCORES, answer=2)
    # The question is the same, word for word, but 4 is no longer a score.
    with pytest.raises(Ambiguity, match="scores from 1 to 5"):
        audited(SCORES.replace(",4,", ",3,"))
    audited(SCORES.replace(",4,", ",3,"), answer=1)
    assert pass_mark("A/s") == 3


@pytest.mark.parametrize("options", [{"force": True}, {"pass_at": [4]}, {"map": {"gold": "gone"}}, {}])
def test_an_answer_that_was_never_offered_is_asked_again(options):
    audited(SCORES, answer=2)
    memory = Path("A/choices.json")
    memory.write_text(json.dumps(dict.fromkeys(json.loads(memory.read_text()), options)))
    with pytest.raises(Ambiguity):
        audited(SCORES)


def test_the_reading_comes_first_and_shows_users_text_as_text(desk):
    text = sheet("[bold]note,gpt,claude,human", ["[red]x :smile: \x1b[2J"], SIDES, MIXED, SIDES)
    lines = desk.imports(desk.write("s.csv", text)).output.splitlines()
    assert lines[2].split() == ["column", "of", "s.csv", "taken", "for", "holds"]
    assert lines[5].startswith("[bold]note") and r"[red]x :smile: \x1b[2J" in lines[5]


def test_the_reading_of_hundreds_of_columns_is_short_and_still_shows_the_labels(desk):
    header = [*(f"extra {n} seconds" for n in range(300)), *(f"gpt-{n}" for n in range(40)), "human"]
    text = sheet(",".join(header), *[["1.5", "2.5"]] * 300, *[SIDES] * 41)
    reading = desk.imports(desk.write("s.csv", text)).output.partition("our score")[0]
    assert len(reading.splitlines()) < 25
    assert "people's label" in reading and "36 more columns, each taken for the verdict" in reading
