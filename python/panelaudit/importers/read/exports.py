"""Says where the exports of labelling and evaluation tools keep their verdicts and labels.

A path is as in `files.tables.nested`. Where several are given, the first that leads to a value counts.
A vote is one judge's verdict, or one person's label, on one criterion of one item.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Paths = Sequence[str]

ANY = "*"  # In a filter, this stands for every value.
COLUMN = "$column"  # In a flat export, this is each column that people filled in.


@dataclass(frozen=True)
class Skip:
    """Leaves out the votes that have one of these values at the path. The user is told how many."""

    what: str
    path: str
    values: Sequence[str] = (ANY,)


@dataclass(frozen=True)
class Votes:
    """Describes the votes of one kind in a record."""

    whose: Literal["judges", "people", "either"]  # With "either", the criterion's name tells.
    each: str  # Each way to fill in this path's variables is one vote. If it is empty, the record is one.
    criterion: Paths
    value: Paths
    speaker: Paths = ()
    unnamed: str = ""  # This is the speaker's name where the export gives none.
    explanation: Paths = ()
    error: Paths = ()
    time: Paths = ()  # If a speaker voted twice on one thing, the vote with the later time counts.
    # A vote is of this kind only if it has one of these values at each path.
    only: Mapping[str, Sequence[str]] = field(default_factory=dict)
    skips: Sequence[Skip] = ()


@dataclass(frozen=True)
class Export:
    tool: str
    signs: Paths  # Each of these paths must occur in one of the first records. A `|` separates alternatives.
    votes: Sequence[Votes]
    item: Mapping[str, Paths]  # These columns describe the item, and have documented headers.
    own: Paths = ()  # The members of these objects are the user's own columns.
    # In a flat export, the user's own columns are all those that do not match this pattern.
    tools_columns: str | None = None
    # Records with one id speak of the same item, or of different ones, or are mere copies.
    repeated_ids: Literal["same", "different", "copies"] = "copies"
    record_id: Paths = ()  # A second record with this id is a copy.
    part_id: Paths = ()  # A vote may be on this part of the item, and not on the whole.
    # The user is told how many plain values lie at each of these paths, since they are not read.
    unread: Mapping[str, str] = field(default_factory=dict)
    caution: str = ""  # This note is shown whenever the export holds labels.
    if_no_verdicts: str = ""
    # This is the error for a record without an id. If it is empty, such records are numbered.
    if_no_id: str = ""


def _label_studio_votes(whose: Literal["judges", "people"], key: str, speaker: Paths) -> Votes:
    entry = f"{key}.$a"
    result = f"{entry}.result.$r"
    return Votes(
        whose,
        result,
        criterion=[f"{result}.from_name"],
        value=[*(f"{result}.value.{kind}" for kind in (*_LABEL_STUDIO_KINDS, "text")), f"{result}.value"],
        speaker=[f"{entry}.{path}" for path in speaker],
        time=[f"{entry}.created_at"] if whose == "judges" else [],
        skips=[
            Skip("labels in cancelled annotations", f"{entry}.was_cancelled", ["true"]),
            Skip("marks on regions", f"{result}.value.start"),
            Skip("marks on regions", f"{result}.value.x"),
        ],
    )


_LABEL_STUDIO_KINDS = ("choices", "rating", "number", "selected")
_LABEL_STUDIO_ADVICE = (
    "the Export button leaves predictions out, so take a snapshot that holds them whole, "
    "or keep the judge's verdict in each task's data"
)
_LABEL_STUDIO = Export(
    "Label Studio",
    signs=["data.$key", "annotations|predictions", "drafts|$list.$a.result.$r.from_name"],
    votes=[
        _label_studio_votes("judges", "predictions", ["model_version"]),
        _label_studio_votes(
            "people", "annotations", ["completed_by.email", "completed_by.id", "completed_by"]
        ),
    ],
    item={"id": ["id"]},
    own=["data", "meta"],
    unread={"predictions that are given only by their ids": "predictions.$a"},
    if_no_verdicts=_LABEL_STUDIO_ADVICE,
)
# JSON_MIN, CSV and TSV have a row for each annotation, which holds the task's data too.
_LABEL_STUDIO_FLAT = Export(
    "Label Studio",
    signs=["id", "annotator", "annotation_id", "lead_time"],
    votes=[
        Votes(
            "people",
            COLUMN,
            criterion=[COLUMN],
            value=[*(f"{COLUMN}.0.{kind}" for kind in _LABEL_STUDIO_KINDS), f"{COLUMN}.choices", COLUMN],
            speaker=["annotator"],
            skips=[
                Skip("marks on regions", f"{COLUMN}.0.start"),
                Skip("marks on regions", f"{COLUMN}.0.x"),
            ],
        )
    ],
    item={"id": ["id"]},
    tools_columns="annotator|annotation_id|created_at|updated_at|lead_time|agreement",
    repeated_ids="same",
    record_id=["annotation_id"],
    if_no_verdicts=_LABEL_STUDIO_ADVICE,
)

_ARGILLA_ADVICE = "add the judge's verdicts to the records as suggestions"
_ARGILLA = Export(
    "Argilla",
    signs=["fields.$key", "suggestions", "responses"],
    votes=[
        Votes("judges", "suggestions.$q", ["$q"], ["suggestions.$q.value"], ["suggestions.$q.agent"]),
        Votes("people", "responses.$q.$n", ["$q"], ["responses.$q.$n.value"], ["responses.$q.$n.user_id"]),
    ],
    item={"id": ["id"]},
    own=["fields", "metadata"],
    caution="it does not say which responses are drafts or were discarded, so all of them count; "
    "records.to_list(flatten=True) does say",
    if_no_verdicts=_ARGILLA_ADVICE,
)
_ARGILLA_FLAT = Export(
    "Argilla",
    signs=["id", "$q.responses.users|$q.suggestion.agent"],
    votes=[
        Votes("judges", "$q.suggestion", ["$q"], ["$q.suggestion"], ["$q.suggestion.agent"]),
        Votes(
            "people",
            "$q.responses.$n",
            criterion=["$q"],
            value=["$q.responses.$n"],
            speaker=["$q.responses.users.$n"],
            skips=[Skip("drafts and discarded responses", "$q.responses.status.$n", ["draft", "discarded"])],
        ),
    ],
    item={"id": ["id"]},
    tools_columns=r"status|_server_id|inserted_at|updated_at|.+\.(responses|suggestion)(\.\w+)?",
    if_no_verdicts=_ARGILLA_ADVICE,
)


def _langfuse_votes(whose: Literal["judges", "people", "either"], source: str, unnamed: str = "") -> Votes:
    return Votes(
        whose,
        "",
        criterion=["name"],
        # A categorical score's `value` is only a number that stands for its category.
        value=["stringValue", "string_value", "value"],
        speaker=["authorUserId", "author_user_id"] if whose == "people" else [],
        unnamed=unnamed,
        explanation=["comment"],
        time=["timestamp"],
        only={"source": [source]},
        skips=[
            Skip("texts and corrections", key, ["TEXT", "CORRECTION"]) for key in ("dataType", "data_type")
        ],
    )


_LANGFUSE = Export(
    "Langfuse",
    signs=["name", "source", "dataType|data_type", "value", "timestamp|traceId|trace_id"],
    votes=[
        _langfuse_votes("judges", "EVAL", unnamed="evaluator"),
        _langfuse_votes("either", "API", unnamed="api"),
        _langfuse_votes("people", "ANNOTATION"),
    ],
    item={
        "id": [
            *("traceId", "trace_id", "subject.traceId", "subject.trace_id", "subject.id"),
            *("sessionId", "session_id", "datasetRunId", "dataset_run_id"),
        ]
    },
    repeated_ids="same",
    record_id=["id"],
    part_id=["observationId", "observation_id", "subject.id"],
    if_no_verdicts="export the evaluators' scores and people's annotations in one file",
    if_no_id="the score does not say what was scored; "
    "ask Langfuse for the fields subject, details and annotation",
)


def _mlflow(prefix: str, question: str, output: str) -> Export:
    each = f"{prefix}assessments.$a"
    source = f"{each}.source.source_type"
    name, value = [f"{each}.assessment_name", f"{each}.name"], [f"{each}.feedback.value"]
    speaker, time = [f"{each}.source.source_id"], [f"{each}.create_time"]
    # A verdict that a person overrode is marked as not valid, but it is still what the judge said.
    verdicts = Votes(
        "judges",
        each,
        name,
        value,
        speaker,
        explanation=[f"{each}.rationale"],
        error=[f"{each}.feedback.error.error_message", f"{each}.feedback.error.error_code"],
        time=time,
        only={source: ["LLM_JUDGE", "AI_JUDGE", "CODE", "SOURCE_TYPE_UNSPECIFIED", ""]},
        skips=[Skip("verdicts on single retrieved chunks", f"{each}.metadata.chunk_index")],
    )
    overridden = Skip("labels that were overridden", f"{each}.valid", ["false"])
    labels = Votes(
        "people", each, name, value, speaker, time=time, only={source: ["HUMAN"]}, skips=[overridden]
    )
    return Export(
        "MLflow",
        signs=[f"{prefix}trace_id", f"{prefix}assessments", f"{source}|{prefix}request_time"],
        votes=[verdicts, labels],
        item={
            "id": [f"{prefix}trace_id"],
            "question": [prefix + question],
            "output": [prefix + output],
            "reference": [f"{each}.expectation.value", f"{each}.expectation.serialized_value.value"],
        },
        if_no_verdicts="run a scorer on the traces first",
    )


# This is the eval_results_table.json of mlflow.evaluate. Only a judge's score has a justification.
_MLFLOW_TABLE = Export(
    "MLflow",
    signs=["$m/v1/score", "$m/v1/justification"],
    votes=[
        Votes(
            "judges",
            "$m/v1/score",
            criterion=["$m"],
            value=["$m/v1/score"],
            explanation=["$m/v1/justification"],
            skips=[Skip("scores with no justification", "$m/v1/justification", [""])],
        )
    ],
    item={
        "question": ["inputs"],
        "output": ["outputs", "predictions"],
        "reference": ["ground_truth", "targets"],
    },
    tools_columns=r".+/v1/(score|justification)",
)

_METRIC = "metricsData.$m"
_DEEPEVAL = Export(
    "DeepEval",
    signs=["metricsData", f"{_METRIC}.success|{_METRIC}.score|runDuration"],
    votes=[
        Votes(
            "judges",
            _METRIC,
            criterion=[f"{_METRIC}.name"],
            value=[f"{_METRIC}.success", f"{_METRIC}.score"],
            speaker=[f"{_METRIC}.evaluationModel"],
            explanation=[f"{_METRIC}.reason"],
            error=[f"{_METRIC}.error"],
        )
    ],
    item={
        "id": ["name"],
        "question": ["input", "scenario"],
        "output": ["actualOutput", "turns"],
        "reference": ["expectedOutput", "expectedOutcome", "context", "retrievalContext"],
    },
    own=["metadata", "additionalMetadata"],
    repeated_ids="different",
    unread={"verdicts on single spans": "trace.$kind.$span.metricsData.$m.name"},
    if_no_verdicts="only the metrics of whole test cases are read",
)

EXPORTS = (
    _LABEL_STUDIO,
    _LABEL_STUDIO_FLAT,
    _ARGILLA,
    _ARGILLA_FLAT,
    _LANGFUSE,
    _mlflow("", "request", "response"),
    _mlflow("info.", "request_preview", "response_preview"),
    _MLFLOW_TABLE,
    _DEEPEVAL,
)
