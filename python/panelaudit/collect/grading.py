"""`grade`: a model's verdicts on what the string rules left open, and a second model's review."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from panelaudit.collect.calls import Call
from panelaudit.collect.changes import changing, name_of, own_file, sealed
from panelaudit.collect.coded import CodedCollection, coded_collection
from panelaudit.collect.journal import Journal
from panelaudit.collect.listener import Listener, warn
from panelaudit.collect.records import describe_replies, reply_fields, warn_of_departures
from panelaudit.collect.registration import study_for
from panelaudit.collect.replies import read_verdicts
from panelaudit.collect.spending import Budget, make_calls
from panelaudit.collect.study import Study
from panelaudit.collection.manifest import Manifest
from panelaudit.collection.rows import read_kind, write_jsonl
from panelaudit.errors import UsageError
from panelaudit.types import Row
from panelaudit.wording import plural

_ENOUGH_TO_DOUBT = 20  # This many identical verdicts make a grader suspect.


@dataclass(frozen=True)
class _Job:
    folder: Path
    manifest: Manifest
    study: Study
    grader: str
    budget: Budget
    listener: Listener


def grade(
    folder: Path, grader: str, budget: Budget, listener: Listener, study_file: Path | None = None
) -> None:
    with sealed(folder, is_dry_run=budget.is_dry_run) as manifest:
        job = _job(folder, manifest, grader, budget, listener, study_file, "grades")
        with coded_collection(folder, name_of(manifest), ["answer_grid", "questions"], listener) as coded:
            answers = coded.query("unresolved", seed=str(job.study.seed))
        listener.say(f"The string rules leave {plural(len(answers), 'answer')} unresolved.")
        _judge(job, "grades", answers)


def review(
    folder: Path,
    grader: str,
    budget: Budget,
    listener: Listener,
    n_sample: int,
    study_file: Path | None = None,
) -> None:
    with sealed(folder, is_dry_run=budget.is_dry_run) as manifest:
        job = _job(folder, manifest, grader, budget, listener, study_file, "reviews")
        tables = ["panel_answers", "question_difficulty", "panel_members"]
        with coded_collection(folder, name_of(manifest), tables, listener) as coded:
            answers = coded.query("to_review", seed=str(job.study.seed), n_sample=n_sample)
            _warn_of_shared_vendor(job, coded.query("panel_vendors"))
            warn_of_unresolved(coded)
        listener.say(
            f"Open-form answers to review: {sum(row['is_hardest'] for row in answers):,} replicated in the "
            f"hardest quintile, and a random {sum(row['is_sampled'] for row in answers):,}."
        )
        done = {
            (str(row["question_id"]), str(row.get("model")))
            for row in read_kind(folder, "reviews")
            if row["reviewer"] == grader
        }
        _judge(job, "reviews", [row for row in answers if (row["question_id"], row["model"]) not in done])


def warn_of_unresolved(coded: CodedCollection) -> None:
    if n := len(coded.query("unresolved", seed="")):
        warn(f"{plural(n, 'unresolved answer')} can't take part; `panel-audit grade` resolves them.")


def _job(
    folder: Path,
    manifest: Manifest,
    grader: str,
    budget: Budget,
    listener: Listener,
    study_file: Path | None,
    kind: str,
) -> _Job:
    study = study_for(folder, study_file)
    if grader not in study.graders:
        known = f"its graders are: {', '.join(study.graders)}" if study.graders else "it has no `graders`"
        raise UsageError(
            f"the study has no grader {grader!r}; {known}. --study FILE reads another", study_file
        )
    grading = manifest.get("grading", {})
    if grading.get("prompt_sha256", study.prompts.grade_sha256) != study.prompts.grade_sha256:
        cause = (
            "`prompts.grade` is not the prompt that this collection was graded with, which its manifest holds"
        )
        raise UsageError(cause, study_file)
    earlier = grading.get(kind, {}).get(grader, {}).get("model")
    if earlier not in (None, study.graders[grader].model):
        raise UsageError(
            f"{grader!r} was the model {earlier!r} here; give another model another name", study_file
        )
    return _Job(folder, manifest, study, grader, budget, listener)


def _warn_of_shared_vendor(job: _Job, members: Sequence[Row]) -> None:
    """Warns if the reviewer shares a vendor with those it reviews, since it may share their blind spots."""
    reviewer = job.study.graders[job.grader]
    first = job.manifest.get("grading", {}).get("grades", {})
    asked = job.manifest.get("collector", {}).get("models", {})
    others = [
        *(
            (
                f"panel member {row['model']}",
                asked.get(row["model"], {}).get("model", row["model"]),
                row["vendor"],
            )
            for row in members
        ),
        *((f"the first grader, {name}", grader["model"], grader["vendor"]) for name, grader in first.items()),
    ]
    vendor = reviewer.labels.get("vendor")
    kin = [
        who
        for who, model, theirs in others
        if model == reviewer.model or (vendor and theirs and theirs.casefold() == vendor.casefold())
    ]
    if kin:
        warn(f"{job.grader} shares a vendor with {'; '.join(kin)}. Its review is not independent of them.")
    unknown = [who for who, _, theirs in others if not theirs and who not in kin]
    if not vendor or unknown:
        unlabelled = "; ".join(unknown) if vendor else job.grader
        warn(f"the review's independence can't be checked, as there is no `vendor` label for {unlabelled}.")


def _judge(job: _Job, kind: str, answers: Sequence[Row]) -> None:
    """Models that gave the same text share one call, and so one verdict. The grader sees no names."""
    model, prompts = job.study.graders[job.grader], job.study.prompts
    cases = [
        (row, Call(job.grader, model, prompts.grading(row["question"], row["gold"], row["answer"])))
        for row in answers
        if row["question"] and row["gold"] and row["answer"]
    ]
    if n_bare := len(answers) - len(cases):
        warn(f"{plural(n_bare, 'answer')} can't be judged: the question, the gold or the text is missing.")
    # A review has its own journal, or it would take the same grader's first verdicts for second ones.
    journal = Journal(job.folder, kind)
    problem = make_calls([call for _, call in cases], job.study, journal, job.budget, job.listener)
    if job.budget.is_dry_run:
        return
    replied = [(row, reply) for row, call in cases if (reply := journal.reply_to(call))]
    rows = [
        _verdict_row(job, kind, row, verdict) | reply_fields(reply)
        for (row, reply), verdict in zip(replied, read_verdicts([reply for _, reply in replied]), strict=True)
        if verdict
    ]
    if rows:
        described = describe_replies(
            result for result in journal.answered.values() if result.name == job.grader
        )
        warn_of_departures(job.grader, model.model, described)
        _store(job, kind, rows, {"model": model.model, "vendor": model.labels.get("vendor"), **described})
    if len(rows) >= _ENOUGH_TO_DOUBT and len({row["grade"] for row in rows}) == 1 and kind == "grades":
        warn(
            f"{job.grader} found every answer {rows[0]['grade']}. Read some, or have another grader --review."
        )
    if n_unread := len(replied) - len(rows):
        warn(
            f"no verdict can be read for {plural(n_unread, 'answer')}; the replies are in {journal.path}. "
            "Another grader can take them."
        )
    if problem:
        raise problem


def _verdict_row(job: _Job, kind: str, answer: Row, verdict: str) -> Row:
    row = {
        "question_id": answer["question_id"],
        "model": answer["model"],
        "grade": verdict,
        "grader": "model",
    }
    if kind == "grades":
        return row | {"graded_by": job.grader}
    return row | {
        "reviewer": job.grader,
        "is_hardest": answer["is_hardest"],
        "is_sampled": answer["is_sampled"],
    }


def _store(job: _Job, kind: str, rows: Sequence[Row], described: Row) -> None:
    grading = job.manifest.get("grading", {})
    grading = grading | {
        "prompt": job.study.prompts.grade,
        "prompt_sha256": job.study.prompts.grade_sha256,
        kind: grading.get(kind, {}) | {job.grader: described},
    }
    file, earlier = own_file(job.folder, kind, job.grader)
    with changing(job.folder, job.manifest | {"grading": grading}) as staging:
        write_jsonl(staging / file, [*earlier, *rows])
    tally = ", ".join(f"{n:,} {grade}" for grade, n in sorted(Counter(row["grade"] for row in rows).items()))
    job.listener.say(f"Added {plural(len(rows), 'verdict')} to {job.folder / file}: {tally}.")
