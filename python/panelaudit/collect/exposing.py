"""`expose`: asks again the models that disagreed blind, this time showing them an answer."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

import pyarrow as pa

from panelaudit import limits
from panelaudit.collect.calls import Call, Result, asker_id
from panelaudit.collect.changes import changing, name_of, own_file, sealed
from panelaudit.collect.coded import coded_collection
from panelaudit.collect.commitments import CommitmentLog
from panelaudit.collect.grading import warn_of_unresolved
from panelaudit.collect.hashing import now
from panelaudit.collect.journal import Journal
from panelaudit.collect.listener import Listener, warn
from panelaudit.collect.records import answer_fields, describe_replies
from panelaudit.collect.registration import Registration, study_for
from panelaudit.collect.spending import Budget, make_calls
from panelaudit.collect.study import Study
from panelaudit.collection.manifest import Manifest
from panelaudit.collection.rows import read_kind, write_jsonl
from panelaudit.errors import UsageError
from panelaudit.types import Row
from panelaudit.wording import plural

Key = tuple[str, ...]  # question_id, model, arm

_SAME_SHOWN = {"direct": "repeat", "repeat": "direct"}
_ALL_QUESTIONS = 2**62


def expose(
    folder: Path,
    arms: Collection[str],
    budget: Budget,
    listener: Listener,
    max_questions: int | None = None,
    study_file: Path | None = None,
) -> None:
    with sealed(folder, is_dry_run=budget.is_dry_run) as manifest:
        study = study_for(folder, study_file)
        _check_same_models(study, Registration.read(folder), study_file)
        plan = _plan(folder, manifest, study, max_questions, listener)
        log = CommitmentLog.read(folder)
        if log and now() < log.blind_close["at"]:
            raise UsageError(
                f"the log was closed at {log.blind_close['at']}, which is ahead of this machine's clock"
            )
        journal = Journal(folder, "exposures")
        stored = {_key(row): str(row["shown"]) for row in read_kind(folder, "exposures")}
        shown = {result.about[:3]: result.about[3] for result in journal.answered.values()} | stored
        calls = _calls(plan, arms, study, shown, stored.keys())
        problem = make_calls(calls, study, journal, budget, listener)
        fresh = [journal.answered[call.id] for call in calls if journal.reply_to(call)]
        if fresh and not budget.is_dry_run:
            _store(folder, manifest, log, plan, fresh, journal, listener)
        if problem:
            raise problem


def _check_same_models(study: Study, registration: Registration | None, study_file: Path | None) -> None:
    """Refuses a changed model or prompt. A changed answer means something only if all else is the same."""
    if not study.models:
        raise UsageError("`models` is missing", study_file)
    if registration is None:
        return
    registered = registration.study
    for name in study.models.keys() & registered.models.keys():
        if asker_id(name, study.models[name]) != asker_id(name, registered.models[name]):
            raise UsageError(f"`models.{name}` differs from the model that answered blind", study_file)
    if study.prompts.model_dump(exclude={"grade"}) != registered.prompts.model_dump(exclude={"grade"}):
        raise UsageError("`prompts` differ from those that were registered", study_file)


def _plan(
    folder: Path, manifest: Manifest, study: Study, max_questions: int | None, listener: Listener
) -> list[Row]:
    with coded_collection(folder, name_of(manifest), ["answer_grid", "questions"], listener) as coded:
        listed = [
            {"question_id": str(row["question_id"]), "text": text}
            for row in read_kind(folder, "questions")
            if isinstance(row.get("wrong_answers"), list)
            for text in row["wrong_answers"]
            if isinstance(text, str)
        ]
        columns = pa.schema({"question_id": pa.string(), "text": pa.string()})
        wrong_answers = pa.Table.from_pylist(listed, columns)
        plan = coded.exposure_plan(wrong_answers, str(study.seed), max_questions or _ALL_QUESTIONS)
        askable = coded.query("askable", max_options=limits.MAX_LETTERED_OPTIONS)
        warn_of_unresolved(coded)
    if absent := sorted({row["model"] for row in plan} - study.models.keys()):
        warn(f"not in the study, and so not asked: {', '.join(absent)}.")
    if unfit := {row["question_id"] for row in plan} - {row["question_id"] for row in askable}:
        warn(
            f"{plural(len(unfit), 'question')} can't be asked. A prompt needs the question's text, with any"
            f" judged output in it, and the texts of its options, at most {limits.MAX_LETTERED_OPTIONS}."
        )
    return [row for row in plan if row["model"] in study.models and row["question_id"] not in unfit]


def _key(row: Row) -> Key:
    return str(row["question_id"]), str(row["model"]), row["arm"].strip().lower()


def _calls(
    plan: Sequence[Row], arms: Collection[str], study: Study, shown: dict[Key, str], stored: Collection[Key]
) -> list[Call]:
    """Lists the calls to make.

    New grades can change the plan, but an answer that was already shown is kept.
    """
    calls = []
    for row in plan:
        for arm in ("direct", "repeat") if row["arm"] == "direct" else (row["arm"],):
            key = (row["question_id"], row["model"], arm)
            if arm in arms and key not in stored:
                answer = shown.get(key) or shown.get((*key[:2], _SAME_SHOWN.get(arm, arm))) or row["shown"]
                prompt = study.prompts.exposure(arm, row["question"], row["options"], answer)
                calls.append(Call(row["model"], study.models[row["model"]], prompt, (*key, answer)))
    return calls


def _store(
    folder: Path,
    manifest: Manifest,
    log: CommitmentLog | None,
    plan: Sequence[Row],
    results: Sequence[Result],
    journal: Journal,
    listener: Listener,
) -> None:
    rows = [
        dict(zip(("question_id", "model", "arm", "shown"), result.about, strict=True)) | fields
        for result, fields in zip(results, answer_fields(results, plan), strict=True)
    ]
    if log:
        rows = [
            log.commit("exposure", row, result.sent_at) for row, result in zip(rows, results, strict=True)
        ]
        log.close()
    everything = journal.answered.values()
    models = {
        name: describe_replies(result for result in everything if result.name == name)
        for name in sorted({result.name for result in everything})
    }
    n_added = Counter(row["arm"] for row in rows)
    with changing(folder, manifest | {"exposing": {"models": models}}) as staging:
        for arm in n_added:
            file, earlier = own_file(folder, "exposures", arm)
            write_jsonl(staging / file, [*earlier, *(row for row in rows if row["arm"] == arm)])
        if log:
            write_jsonl(staging / log.file, log.rows)
    n_unread = Counter(row["arm"] for row in rows if row["answer"] is None)
    listener.counts(
        ["arm", "added", "cut off or unreadable"],
        ([arm, n, n_unread[arm]] for arm, n in sorted(n_added.items())),
    )
    listener.say(f"Added {plural(len(rows), 'exposure')} to {folder / 'exposures'}.")
