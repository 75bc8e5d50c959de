"""`collect`: registers a study, asks every model blind, commits to the answers and seals the collection."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from panelaudit.collect import registration as registration_file
from panelaudit.collect.calls import Call, Result
from panelaudit.collect.changes import changing, exclusive
from panelaudit.collect.commitments import CommitmentLog
from panelaudit.collect.hashing import now, shuffled
from panelaudit.collect.journal import Journal
from panelaudit.collect.listener import Listener
from panelaudit.collect.questions import Questions, build_questions
from panelaudit.collect.records import answer_fields, describe_replies, warn_of_departures
from panelaudit.collect.registration import Registration
from panelaudit.collect.spending import Budget, Unfinished, make_calls
from panelaudit.collect.study import Study, read_study
from panelaudit.collection.layout import MANIFEST, data_files
from panelaudit.collection.manifest import FORMAT, Manifest, guard_line_ends, read_manifest
from panelaudit.collection.rows import write_csv, write_jsonl
from panelaudit.errors import UsageError
from panelaudit.rules.endings import Ending
from panelaudit.types import Row
from panelaudit.wording import plural


def collect(
    study_file: Path,
    folder: Path,
    budget: Budget,
    listener: Listener,
    *,
    twins: bool = False,
    close: bool = False,
) -> None:
    """Starts or resumes the study. `close` makes no call, and records those without a reply as errors."""
    study = _study_to_run(study_file, twins)
    questions = build_questions(study, study_file)
    for note in questions.notes:
        listener.say(note)
    for task_class, n in Counter(row["task_class"] for row in questions.rows).items():
        listener.say(f"Task class {task_class}: {plural(n, 'question')}.")
    calls = _blind_calls(study, questions)
    _prepare(folder, budget.is_dry_run)
    with exclusive(folder, is_dry_run=budget.is_dry_run):
        journal = Journal(folder, "blind")
        is_closed = (folder / MANIFEST).exists()
        current = Registration.of(study, hashlib.sha256(_as_jsonl(questions.rows)).hexdigest())
        registration = _resume(current, folder, journal, study_file, is_closed)
        listener.say(f"Registration SHA-256: {registration.sha256}")
        if not budget.is_dry_run:
            registration.write(folder)
        if is_closed:
            listener.say(f"{folder} is complete and its log is closed. No call was made.")
            return
        problem = None if close else make_calls(calls, study, journal, budget, listener)
        if isinstance(problem, Unfinished):
            raise Unfinished(
                f"{problem} Or add --close, to record what is left as errors and seal the collection."
            )
        if problem:
            raise problem
        if not budget.is_dry_run:
            _tell_outcome(study, folder, _seal(folder, registration, questions, calls, journal), listener)


def _study_to_run(study_file: Path, twins: bool) -> Study:
    study = read_study(study_file)
    for section in ("questions", "models"):
        if not getattr(study, section):
            raise UsageError(f"`{section}` is missing", study_file)
    if twins:
        sources = [source.model_copy(update={"ask_as": "twins"}) for source in study.questions]
        return study.model_copy(update={"questions": sources})
    return study


def _blind_calls(study: Study, questions: Questions) -> list[Call]:
    """Lists the calls question by question in a seeded order, so that a capped run is a random sample."""
    calls = []
    for row in shuffled(
        questions.rows, study.seed, "order", key=lambda row: row.get("twin_id", row["question_id"])
    ):
        prompt = study.prompts.blind(row["question"], row.get("options"))
        asked = questions.models[row["question_id"]]
        calls += [Call(name, study.models[name], prompt, (row["question_id"],)) for name in asked]
    return calls


def _prepare(folder: Path, is_dry_run: bool) -> None:
    is_ours = (folder / registration_file.FILE).is_file()
    if folder.exists() and not is_ours and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise UsageError("the folder holds other files; collect into a new or empty folder", folder)
    if not is_dry_run:
        folder.mkdir(parents=True, exist_ok=True)
        guard_line_ends(folder)


def _resume(
    current: Registration, folder: Path, journal: Journal, study_file: Path, is_closed: bool
) -> Registration:
    if not is_closed and data_files(folder, "answers"):
        raise UsageError(f"the folder has answers but no {MANIFEST}; `panel-audit seal` writes one", folder)
    earlier = Registration.read(folder)
    if earlier is None or not (journal.answered or is_closed):
        return current
    settled = {
        result.name
        for result in journal.answered.values()
        if result.reply and result.reply.ending is not Ending.CUT_OFF
    }
    return earlier.resumed_as(current, None if is_closed else settled, study_file)


def _seal(
    folder: Path, registration: Registration, questions: Questions, calls: Sequence[Call], journal: Journal
) -> Manifest:
    study = registration.study
    if not any(journal.reply_to(call) for call in calls):
        raise UsageError("no reply is stored, so there is nothing to close", folder)
    results = {call.id: journal.answered.get(call.id) or journal.failed.get(call.id) for call in calls}
    started_at = now()
    ended_at = {id_: result.ended_at if result else started_at for id_, result in results.items()}
    log = CommitmentLog.open(registration.sha256, registration.registered_at)
    made = [result for result in results.values() if result]
    fields = dict(zip((result.id for result in made), answer_fields(made, questions.rows), strict=True))
    answers = [
        log.commit("answer", _answer_row(call, fields.get(call.id)), ended_at[call.id])
        for call in sorted(calls, key=lambda call: ended_at[call.id])
    ]
    log.close()
    models = _describe_models(study, made, answers)
    temperatures = {model["temperature"] for model in models.values() if model["n_replies"]}
    is_uniform = len(temperatures) == 1 and None not in temperatures
    manifest = {
        "format": FORMAT,
        "name": study.name or folder.resolve().name,
        "description": study.description,
        "collected_at": log.blind_close["at"][:10],
        "protocol": {"blind": True} | ({"temperature": temperatures.pop()} if is_uniform else {}),
        "collector": {
            "registration_sha256": registration.sha256,
            "questions_sha256": registration.questions_sha256,
            "closing_link": log.blind_close["link"],
            "notes": questions.notes,
            "models": models,
        },
    }
    with changing(folder, manifest) as staging:
        (staging / "questions.jsonl").write_bytes(_as_jsonl(questions.rows))
        write_jsonl(staging / "answers" / "blind.jsonl", answers)
        write_jsonl(staging / log.file, log.rows)
        _write_labels_and_panels(staging, study)
    return read_manifest(folder)


def _as_jsonl(rows: Sequence[Row]) -> bytes:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def _answer_row(call: Call, fields: Row | None) -> Row:
    fields = fields or {"answer": None, "status": "error", "flag": "not_asked"}
    return {"question_id": call.about[0], "model": call.name, **fields}


def _describe_models(study: Study, results: Sequence[Result], answers: Sequence[Row]) -> dict[str, Any]:
    n_flagged = Counter((row["model"], row["flag"]) for row in answers if row["flag"])
    return {
        name: {
            "model": model.model,
            **describe_replies(result for result in results if result.name == name),
            "flags": {flag: n for (flagged, flag), n in sorted(n_flagged.items()) if flagged == name},
        }
        for name, model in study.models.items()
    }


def _write_labels_and_panels(folder: Path, study: Study) -> None:
    if labels := list(dict.fromkeys(label for model in study.models.values() for label in model.labels)):
        rows = ({"model": name, **model.labels} for name, model in study.models.items())
        write_csv(folder / "models.csv", ["model", *labels], rows)
    if study.panels:
        members = (
            {"panel": name, "model": member, "pool": panel.pool}
            for name, panel in study.panels.items()
            for member in panel.members
        )
        write_csv(folder / "panels.csv", ["panel", "model", "pool"], members)


def _tell_outcome(study: Study, folder: Path, manifest: Manifest, listener: Listener) -> None:
    models, link = manifest["collector"]["models"], manifest["collector"]["closing_link"]
    flags = sorted({flag for model in models.values() for flag in model["flags"]})
    listener.counts(
        ["model", "replies", *flags],
        (
            [name, model["n_replies"], *(model["flags"].get(flag, 0) for flag in flags)]
            for name, model in models.items()
        ),
    )
    for name, described in models.items():
        warn_of_departures(name, study.models[name].model, described)
    listener.say(
        f"Sealed {plural(manifest['counts']['answers'], 'answer')} in {folder}. Closing link: {link}"
    )
