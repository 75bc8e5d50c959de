"""Where the exports of labelling and evaluation tools keep their verdicts and labels.

A path is as in `files.tables.nested`. Where several are given, the first that leads to a value counts. MLflow's
tables and Label Studio's flat exports need no entry, since they are ordinary tables.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

Paths = Sequence[str]


@dataclass(frozen=True)
class Votes:
    """The verdicts or labels of one kind in a record."""

    are_peoples: bool
    each: str  # Each way to fill in this path's variables is one vote. If it is empty, the record is one.
    criterion: Paths
    value: Paths
    speaker: Paths = ()
    explanation: Paths = ()
    error: Paths = ()
    time: Paths = ()  # Of a speaker's votes on one thing, the latest stands.
    unless: Mapping[str, Sequence[str]] = field(
        default_factory=dict
    )  # A vote with one of these values is left out.


@dataclass(frozen=True)
class Export:
    tool: str
    signs: Paths  # Each is found in one of the first records. `|` parts alternatives.
    votes: Sequence[Votes]
    item: Mapping[str, Paths]  # the columns that describe the item, by their documented headers
    rest: Paths = ()  # The members of these objects are the user's own columns. An empty path is the record.
    id_parts: Paths = ()  # These part the things that were judged under one id.
    advice: str = ""  # for an export that holds no verdict


def _label_studio(are_peoples: bool, key: str, speaker: Paths) -> Votes:
    result = f"{key}.$a.result.$r"
    values = [f"{result}.value.{kind}" for kind in ("choices", "rating", "number", "selected")]
    speakers, unless = [f"{key}.$a.{path}" for path in speaker], {f"{key}.$a.was_cancelled": ["true"]}
    return Votes(are_peoples, result, [f"{result}.from_name"], values, speakers, unless=unless)


def _langfuse(are_peoples: bool, speaker: Paths, other_sources: Sequence[str]) -> Votes:
    unless = {"source": other_sources, "dataType": ("TEXT", "CORRECTION")}
    return Votes(
        are_peoples,
        "",
        ["name"],
        ["stringValue", "value"],
        speaker,
        ["comment"],
        time=["timestamp"],
        unless=unless,
    )


def _mlflow(prefix: str, question: str, output: str) -> Export:
    each = f"{prefix}assessments.$a"
    source = f"{each}.source.source_type"
    shared = (
        [f"{each}.assessment_name", f"{each}.name"],
        [f"{each}.feedback.value"],
        [f"{each}.source.source_id"],
    )
    errors = [f"{each}.feedback.error.error_message", f"{each}.feedback.error.error_code"]
    time = [f"{each}.create_time"]
    votes = [
        # A verdict that a person overrode is marked as not valid, and is still what the judge said.
        Votes(False, each, *shared, [f"{each}.rationale"], errors, time=time, unless={source: ["HUMAN"]}),
        Votes(
            True,
            each,
            *shared,
            time=time,
            unless={source: ["LLM_JUDGE", "AI_JUDGE", "CODE"], f"{each}.valid": ["false"]},
        ),
    ]
    item = {"id": [f"{prefix}trace_id"], "question": [prefix + question], "output": [prefix + output]}
    return Export("MLflow", [f"{prefix}trace_id", source], votes, item)


_SUGGESTION, _RESPONSE = "suggestions.$q", "responses.$q.$n"
_METRIC = "metricsData.$m"

EXPORTS = (
    Export(
        "Label Studio",
        ["id", "data.$key", "annotations", "$list.$a.result.$r.from_name"],
        [
            _label_studio(False, "predictions", ["model_version"]),
            _label_studio(True, "annotations", ["completed_by.email", "completed_by.id", "completed_by"]),
        ],
        {"id": ["id"]},
        rest=["data"],
        advice="Label Studio's usual export gives only the ids of predictions; a snapshot can hold them whole",
    ),
    Export(
        "Argilla",
        ["fields.$key", "suggestions", "responses"],
        [
            Votes(False, _SUGGESTION, ["$q"], [f"{_SUGGESTION}.value"], [f"{_SUGGESTION}.agent"]),
            Votes(
                True,
                _RESPONSE,
                ["$q"],
                [f"{_RESPONSE}.value"],
                [f"{_RESPONSE}.user_id"],
                unless={f"{_RESPONSE}.status": ["draft", "discarded"]},
            ),
        ],
        {"id": ["id"]},
        rest=["fields", "metadata"],
    ),
    Export(
        "Argilla",
        ["id", "$q.responses.users|$q.suggestion.agent"],
        [
            Votes(False, "$q.suggestion", ["$q"], ["$q.suggestion"], ["$q.suggestion.agent"]),
            Votes(
                True,
                "$q.responses.$n",
                ["$q"],
                ["$q.responses.$n"],
                ["$q.responses.users.$n"],
                unless={"$q.responses.status.$n": ["draft", "discarded"]},
            ),
        ],
        {"id": ["id"]},
        rest=[""],
    ),
    Export(
        "Langfuse",
        ["name", "source", "dataType", "value", "traceId|subject.id"],
        [
            _langfuse(False, [], ["ANNOTATION"]),
            _langfuse(True, ["authorUserId", "authorUserName"], ["EVAL", "API"]),
        ],
        {"id": ["traceId", "subject.id", "sessionId", "datasetRunId"]},
        id_parts=["observationId"],
    ),
    _mlflow("", "request", "response"),
    _mlflow("info.", "request_preview", "response_preview"),
    Export(
        "DeepEval",
        [f"{_METRIC}.name", f"{_METRIC}.success|{_METRIC}.score"],
        [
            Votes(
                False,
                _METRIC,
                [f"{_METRIC}.name"],
                [f"{_METRIC}.success", f"{_METRIC}.score"],
                [f"{_METRIC}.evaluationModel"],
                [f"{_METRIC}.reason"],
                [f"{_METRIC}.error"],
            )
        ],
        {
            "id": ["name", "order"],
            "question": ["input"],
            "output": ["actualOutput", "turns"],
            "reference": ["expectedOutput", "context", "retrievalContext"],
        },
        rest=["metadata", "additionalMetadata"],
    ),
)
