"""Inspect AI logs: `.eval` archives and `.json` files. A log is one task and one model."""

import copy
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import zstandard

from panelaudit import limits
from panelaudit.errors import DataError, Hint, UsageError
from panelaudit.files.json import ITEM, Keys, as_text, parse, walk
from panelaudit.files.text import is_zip, open_zip
from panelaudit.importers.read.epochs import check_epochs
from panelaudit.importers.read.logs.failures import stopped
from panelaudit.importers.read.logs.inspect_judges import Judges, Scorers, Seat
from panelaudit.importers.read.logs.inspect_scores import (
    attached,
    grader_failed,
    is_edited,
    reply_in,
    scores_of,
    unedited_scores,
)
from panelaudit.importers.read.logs.judged import in_epoch, tell_of_edit, tell_of_judges
from panelaudit.importers.read.logs.scores import grade_of
from panelaudit.importers.records import (
    LETTERS,
    Answer,
    LogRecords,
    Question,
    digest,
    message_text,
    option_index,
    texts,
)
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.types import Row

HEADERS = ("header.json", "_journal/start.json")  # a run that was killed has only the second


_ZSTD = 93
_OPENED: list[Keys] = [
    (),
    ("samples",),
    ("reductions",),
    ("reductions", ITEM),
    ("reductions", ITEM, "samples"),
]
_LETTER_SCORES = {"C": 1, "I": 0, "P": 0.5, "N": 0}
# With these stop reasons, Inspect stores the endpoint's notice as the reply, and scores it.
_STOPPED_BY = {"content_filter": "a content filter", "model_length": "the context limit"}
_SEVERAL_LETTERS = re.compile(r"[A-Z](?:\s*,\s*[A-Z])+")


def read(path: Path, settings: Settings, tally: Tally) -> LogRecords:
    header = _header(path)
    name = settings.model or as_text(header["eval"]["model"])
    tally.of(settings.model_in(name, 1))
    results = (header.get("results") or {}).get("scores") or []
    scorer, part = _choose_score(path, results, settings, tally)
    _check_status(header, path, tally)
    scorers, judges = Scorers(header["eval"]), set[Seat]()
    epochs, n_samples = set(), 0
    for line, sample in _samples(path):
        epochs.add(epoch := sample.get("epoch", 1))
        n_samples += 1
        model = settings.model_in(name, epoch)
        if not settings.takes(epoch):
            tally.leave_out(model, "another epoch")
            continue
        question = _question(sample, header["eval"], line)
        if sample.get("error"):
            yield Answer(question, model, is_error=True)
            continue
        if cause := _STOPPED_BY.get(_stop_reason(sample)):
            yield stopped(question, model, reply_in(sample, sample), cause, tally)
            continue
        if _stop_reason(sample) == "max_tokens":
            tally.note("replies that reached the token limit keep the tool's grade", 1)
        judges.update(seats := scorers.votes(sample))
        n_graders = sum(seat.scorer == scorer for seat in seats)
        score = scores_of(sample).get(scorer) or {}
        grader = "human" if is_edited(score, part) else "model" if n_graders else "string"
        if grader != "human" and grader_failed(score):
            tally.leave_out(model, "the grader failed")
            continue
        value = score.get("value")
        if isinstance(value, dict):
            value = value.get(part)
        if isinstance(value, list) and n_graders:
            raise UsageError(
                f"the scorer {scorer} lists its graders' votes and gives no grade",
                path,
                hints=[
                    Hint("to import the graders", judges=True),
                    Hint("to choose another scorer", metric="NAME"),
                ],
            )
        grade = grade_of(_LETTER_SCORES.get(as_text(value), value), model, settings, tally)
        if scorer and grade is None:
            reason = "a person removed the score" if grader == "human" else "the scorer gave no score"
            tally.leave_out(model, reason)
            continue
        if grader == "human":
            tally.note("scores that were edited in the log are taken as a person's grades", 1)
        text = _answer(sample, score)
        answer = Answer(question, model, text, grade, grader)
        if question.options and _SEVERAL_LETTERS.fullmatch(text or ""):
            answer.text, answer.reply = None, text
            tally.note("answers that pick several options keep their grade and agree with nothing", 1)
        yield answer
    _check_epochs(epochs, path, settings, tally)
    tell_of_judges(judges, tally)
    # Inspect's score covers all the epochs together, so it cannot be used to check a single epoch.
    for result in () if settings.takes_all_epochs else results:
        is_of_scorer = not part or result.get("scorer", scorer) == scorer
        if result["name"] == (part or scorer) and is_of_scorer:
            metric = result["metrics"].get("accuracy") or result["metrics"].get("mean") or {}
            tally.report(
                name, metric.get("value"), result.get("scored_samples") or n_samples // len(epochs or [1])
            )
            break


def read_judges(path: Path, settings: Settings, tally: Tally) -> LogRecords:
    header = _header(path)
    system = settings.model or as_text(header["eval"]["model"])
    judges = Judges(header["eval"], (sample for _, sample in _samples(path) if _is_judged(sample)))
    _check_status(header, path, tally)
    epochs, has_judges = set(), False
    for line, sample in _samples(path):
        epochs.add(epoch := sample.get("epoch", 1))
        if settings.takes(epoch) and any(map(is_edited, scores_of(sample).values())):
            tell_of_edit(tally)
        if not _is_judged(sample):
            tally.note("samples that failed, were filtered or were not scored are no items", 1)
            continue
        asked = in_epoch(_question(sample, header["eval"], line), epoch, settings)
        output = reply_in(sample, sample) or _answer(sample, next(iter(unedited_scores(sample).values())))
        answers = list(judges.answers(sample, asked, system, output, tally))
        if not answers:
            tally.note("samples that no model graded are no items", 1)
        for answer in answers:
            has_judges = True
            if settings.takes(epoch):
                yield answer
            else:
                tally.leave_out(answer.model, "another epoch")
    _check_epochs(epochs, path, settings, tally)
    if not has_judges:
        raise DataError(
            "no model graded a sample of this log, so there is no judge in it", path, hints=[Hint(judges=...)]
        )


def _is_judged(sample: Row) -> bool:
    is_answered = not sample.get("error") and _stop_reason(sample) not in _STOPPED_BY
    return is_answered and bool(unedited_scores(sample))


def _check_status(header: Row, path: Path, tally: Tally) -> None:
    if header.get("status") != "success":
        tally.warn(f"{path.name} has the status {header.get('status', 'started')!r}: it may lack samples")


def _check_epochs(epochs: set[int], path: Path, settings: Settings, tally: Tally) -> None:
    if not epochs:
        tally.warn(f"{path.name} holds no samples")
    check_epochs(epochs, "epoch", path, settings, tally)


def retried(paths: Sequence[Path]) -> list[Path]:
    """The unfinished logs whose task a later one ran again. A retry keeps the task's id."""
    runs = []
    for path in paths if len(paths) > 1 else ():
        header = _header(path)
        spec = header["eval"]
        task = (spec.get("task_id"), spec.get("model"))
        runs.append((path, task, as_text(spec.get("created")), header.get("status")))
    return [
        path
        for path, task, created, status in runs
        if task[0] and status != "success" and any(run[1] == task and run[2] > created for run in runs)
    ]


def _choose_score(
    path: Path, results: Sequence[Row], settings: Settings, tally: Tally
) -> tuple[str, str | None]:
    """Chooses the scorer, and the key to read if its value is an object. The name is "" if there is none."""
    # A sample that a scorer left unscored says nothing of the shape of its values.
    values: Row = dict.fromkeys(result["scorer"] for result in results if result.get("scorer"))
    seen = set()
    for _, sample in _samples(path):
        for scorer, score in scores_of(sample).items():
            seen.add(scorer)
            if values.get(scorer) is None:
                values[scorer] = None if grader_failed(score) else score.get("value")
        if values and None not in values.values() and not sample.get("error"):
            break
    found = {
        f"{scorer}.{part}" if part else scorer: (scorer, part)
        for scorer, value in values.items()
        for part in (value if isinstance(value, dict) else [None])
        if scorer in seen
    }
    if not found:
        tally.note(f"{path.name} has no scores; where it has targets, the string rules grade it")
        return "", None
    name = settings.metric or next(iter(found))
    if name not in found:
        raise UsageError(f"there is no scorer {name!r}; the log has {', '.join(found)}", path)
    if len(found) > 1:
        tally.note(f"the scorer {name} was taken, of {', '.join(found)}", 0, Hint(metric=...))
    return found[name]


def _stop_reason(sample: Row) -> str:
    choices = (sample.get("output") or {}).get("choices")
    return as_text(choices[0].get("stop_reason")) if choices else ""


def _question(sample: Row, spec: Row, line: int | None) -> Question:
    asked = attached(sample["input"], sample)
    messages = asked if isinstance(asked, list) else [{"role": "user", "content": asked}]
    contents = [message["content"] for message in messages if message.get("role") != "system"]
    media = [part for each in contents if isinstance(each, list) for part in each if part["type"] != "text"]
    text = "\n\n".join(map(message_text, contents))
    if media:
        text += f"\n[attachment {digest(media)[:12]}]"  # one text may be asked of many images
    options = [as_text(choice).strip() for choice in sample.get("choices") or ()]
    gold = texts(sample.get("target"))
    if options and len(gold) == 1 and option_index(gold[0], options) is None:
        letters = re.sub(r"[\s,]", "", gold[0])
        gold = list(letters) if set(letters) <= set(LETTERS[: len(options)]) else gold
    if len(options) > limits.MAX_LETTERED_OPTIONS or any(
        option_index(each, options) is None for each in gold
    ):
        options = []
    metadata = sample.get("metadata") or {}
    category = next((metadata[key] for key in ("category", "subject", "topic") if metadata.get(key)), "")
    task = as_text(spec["task"])
    question = Question(
        as_text(sample["id"]), task, text, options, None, gold, task, as_text(category), line=line
    )
    # A sample with no id of its own is numbered from 1, after any shuffle of the dataset.
    size = (spec.get("dataset") or {}).get("samples")
    if isinstance(sample["id"], int) and 1 <= sample["id"] <= (size or sample["id"]):
        question.record = digest(text, sorted(options), metadata)
    return question


def _answer(sample: Row, score: Row) -> str:
    """What the scorer took from the reply or, where it took nothing, the reply."""
    answer = score.get("answer")
    return reply_in(sample, sample) if answer in (None, "") else message_text(attached(answer, sample))


def _header(path: Path) -> Row:
    if is_zip(path):
        with open_zip(path) as archive:
            name = next(name for name in HEADERS if name in archive.namelist())
            header = _member(archive, archive.getinfo(name), path)
    else:
        header = {keys[0]: value for keys, _, value in walk(path, _OPENED) if len(keys) == 1}
    if not (isinstance(header, dict) and isinstance(header.get("eval"), dict)):
        raise DataError("the log's header has no `eval`", path)
    return header


def _samples(path: Path) -> Iterator[tuple[int | None, Row]]:
    if not is_zip(path):
        yield from ((line, value) for keys, line, value in walk(path, _OPENED) if keys == ("samples", ITEM))
        return
    with open_zip(path) as archive:
        # A sample that ran again is stored twice under one name, and `getinfo` gives the last.
        names = {
            name for name in archive.namelist() if name.startswith("samples/") and name.endswith(".json")
        }
        for name in sorted(names, key=lambda name: (len(name), name)):
            yield None, _member(archive, archive.getinfo(name), path)


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> Any:
    if member.file_size > limits.MAX_RECORD_BYTES:
        raise DataError(f"{member.filename} is over the limit of {limits.MAX_RECORD_BYTES:,} bytes", path)
    try:
        if member.compress_type == _ZSTD:
            content = _unpack_zstd(archive, member)
        else:
            with archive.open(member) as file:
                content = file.read(member.file_size + 1)
        return parse(content.decode(), path / member.filename)
    except (zipfile.BadZipFile, zlib.error, zstandard.ZstdError, EOFError, RuntimeError, ValueError) as error:
        raise DataError(f"{member.filename} can't be unpacked ({error})", path) from None


def _unpack_zstd(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """`zipfile` unpacks zstd only from Python 3.14, so the member is read as if it were stored."""
    stored = copy.copy(member)
    stored.compress_type, stored.file_size = zipfile.ZIP_STORED, member.compress_size
    del stored.CRC  # The checksum covers the unpacked bytes, so it is checked below.
    with archive.open(stored) as file:
        reader = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        content = reader.read(member.file_size + 1)
    if zlib.crc32(content) != member.CRC:
        raise zipfile.BadZipFile("its checksum is wrong")
    return content
