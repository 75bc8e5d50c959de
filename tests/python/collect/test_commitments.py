"""The gate's verdict on tampered collections, each of them sealed again."""

import shutil

import duckdb
import pytest

from panelaudit.collect.commitments import CommitmentLog, hash_fields
from panelaudit.collection.layout import find_collections
from panelaudit.collection.manifest import seal
from panelaudit.collection.rows import read_jsonl, write_jsonl
from panelaudit.errors import DataError
from panelaudit.warehouse.runner import build_tables
from support.chat_server import ChatServer, completion
from support.studies import run, write_study

ANSWERS, LOG, EXPOSURES = "answers/blind.jsonl", "commitments.jsonl", "exposures/direct.jsonl"
EXPOSURE = {
    "question_id": "q0",
    "model": "a",
    "arm": "direct",
    "shown": "Lyon",
    "answer": "Lyon",
    "confidence": 70.0,
}
LONG_AGO, FAR_AHEAD = "2001-01-01T00:00:00.000000Z", "2999-01-01T00:00:00.000000Z"

AWKWARD_REPLIES = [
    'Answer: "Zürich" \\ 東京 😀\u2028x\nConfidence: 0.05%',
    "Answer: 1.50\nConfidence: 99.999",
    'Answer: ratio: NaN, "answer": 1.0 \\ud83d\nConfidence: 0',
    "Answer: a\x00b\x01c\td\nand a second line\nConfidence: 33.3",
    "Answer: -\nConfidence: high",
    completion("Answer: cut", "length"),
]


def relinked(rows):
    """The log as someone who knows its format would forge it."""
    log = CommitmentLog([])
    for row in rows:
        log._append(**{name: value for name, value in row.items() if name != "link"})
    return log.rows


def edit(file, position, **fields):
    return lambda files: files[file][position].update(fields)


def forge(change):
    def forged(files):
        change(files)
        files[LOG] = relinked(files[LOG])

    return forged


def move(source, target):
    return lambda files: files[LOG].insert(target, files[LOG].pop(source))


def drop_answer_and_commitment(files):
    del files[ANSWERS][2], files[LOG][3]


# The log: open (line 1), 8 answers (2 to 9), close (10), an exposure (11), close (12).
CASES = {
    "untouched": (lambda files: None, set()),
    "answers-reordered": (lambda files: files[ANSWERS].reverse(), set()),
    "answer-edited": (edit(ANSWERS, 2, answer="Goldtown"), {(ANSWERS, 3, "commitment_mismatch")}),
    "answer-blanked": (edit(ANSWERS, 2, answer=None), {(ANSWERS, 3, "commitment_mismatch")}),
    "confidence-edited": (edit(ANSWERS, 1, confidence=99.9999), {(ANSWERS, 2, "commitment_mismatch")}),
    "grade-added": (edit(ANSWERS, 0, grade="correct"), {(ANSWERS, 1, "commitment_mismatch")}),
    "key-added": (edit(ANSWERS, 0, answer_key="x"), {(ANSWERS, 1, "commitment_mismatch")}),
    "status-added": (edit(ANSWERS, 0, status="error"), {(ANSWERS, 1, "commitment_mismatch")}),
    "salt-removed": (edit(ANSWERS, 0, salt=None), {(ANSWERS, 1, "commitment_mismatch")}),
    "answer-removed": (lambda files: files[ANSWERS].pop(), {(LOG, 9, "committed_row_missing")}),
    "model-added": (
        lambda files: files[ANSWERS].append({"question_id": "q0", "model": "late", "answer": "x"}),
        {(ANSWERS, 9, "not_committed")},
    ),
    "answer-and-commitment-removed": (drop_answer_and_commitment, {(LOG, 4, "broken_chain")}),
    "log-edited": (edit(LOG, 4, at=LONG_AGO), {(LOG, 5, "broken_chain")}),
    "registration-edited": (edit(LOG, 0, digest="0" * 64), {(LOG, 1, "broken_chain")}),
    "log-reordered": (move(2, 3), {(LOG, line, "broken_chain") for line in (3, 4, 5)}),
    "log-truncated": (lambda files: files[LOG].pop(), {(LOG, 11, "unclosed_log")}),
    "log-never-closed": (
        lambda files: files.update({LOG: files[LOG][:9], EXPOSURES: []}),
        {(LOG, 9, "unclosed_log")},
    ),
    "log-cut-at-the-close": (
        lambda files: files.update({LOG: files[LOG][:10]}),
        {(EXPOSURES, 1, "not_committed")},
    ),
    "log-emptied": (
        lambda files: files.update({LOG: [], EXPOSURES: []}),
        {(LOG, None, "unclosed_log"), *((ANSWERS, line, "not_committed") for line in range(1, 9))},
    ),
    "log-without-its-open": (forge(lambda files: files[LOG].pop(0)), {(LOG, 1, "broken_chain")}),
    "log-of-a-later-version": (forge(edit(LOG, 0, version="2")), {(LOG, 1, "unknown_format")}),
    "time-unreadable": (forge(edit(LOG, 10, at="later")), {(LOG, 11, "invalid_value")}),
    "second-commitment": (
        forge(lambda files: files[LOG].insert(2, files[LOG][1] | {"digest": "0" * 64})),
        {(ANSWERS, 1, "commitment_mismatch")},
    ),
    "answer-logged-late": (forge(move(8, 9)), {(LOG, 10, "answer_after_close")}),
    "answer-given-late": (forge(edit(LOG, 8, at=FAR_AHEAD)), {(LOG, 9, "answer_after_close")}),
    "exposure-logged-early": (forge(move(10, 9)), {(LOG, 10, "exposure_before_close")}),
    "exposure-sent-early": (forge(edit(LOG, 10, at=LONG_AGO)), {(LOG, 11, "exposure_before_close")}),
    "exposure-edited": (edit(EXPOSURES, 0, shown="Nice"), {(EXPOSURES, 1, "commitment_mismatch")}),
    "exposure-removed": (lambda files: files[EXPOSURES].pop(), {(LOG, 11, "committed_row_missing")}),
    "exposure-added": (
        lambda files: files[EXPOSURES].append(EXPOSURE | {"arm": "peer"}),
        {(EXPOSURES, 2, "not_committed")},
    ),
}


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commitments")
    replies = iter([*AWKWARD_REPLIES, "Paris"])
    with ChatServer(lambda _: next(replies)) as server:
        study, original = write_study(folder, server.url, questions=4), folder / "original"
        run("collect", study, "-o", original, "--max-calls", 7, exit_code=1)
        run("collect", study, "-o", original, "--close")
    log = CommitmentLog.read(original)
    write_jsonl(original / EXPOSURES, [log.commit("exposure", EXPOSURE, log.blind_close["at"])])
    log.close()
    write_jsonl(original / LOG, log.rows)

    for name, (tamper, _) in CASES.items():
        copy = shutil.copytree(original, folder / "cases" / name)
        files = {file: [row for _, row in read_jsonl(copy / file)] for file in (ANSWERS, LOG, EXPOSURES)}
        tamper(files)
        for file, rows in files.items():
            write_jsonl(copy / file, rows)
        seal(copy, name=name)
    with pytest.raises(DataError):
        build_tables(find_collections(folder / "cases"), folder / "warehouse.duckdb", tables=["collections"])
    with duckdb.connect(folder / "warehouse.duckdb", read_only=True) as connection:
        return connection.sql("select collection, file, line, rule from data_issues").fetchall()


@pytest.mark.parametrize("name", CASES)
def test_the_gate_finds_exactly_what_was_done(findings, name):
    assert {finding[1:] for finding in findings if finding[0] == name} == CASES[name][1]


def test_fields_are_hashed_as_documented():
    # printf '2:é-4:90.0' | sha256sum
    assert hash_fields("é", None, 90.0) == "e88c69acbb561a4d97ad35899eee3d51d9b2fe4601814199843039bf04148665"
    assert len({hash_fields("a", "bc"), hash_fields("ab", "c"), hash_fields("-"), hash_fields(None)}) == 4
