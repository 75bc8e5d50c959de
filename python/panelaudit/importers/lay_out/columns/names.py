"""What a column's name suggests. A name only tells apart columns that hold the same kind of values."""

import re
from collections.abc import Sequence

from panelaudit.files.tables import plain_name


def _set(*lines: str) -> frozenset[str]:
    return frozenset(" ".join(lines).split())


PEOPLE = _set(
    "human humans annotator annotators annotation annotations expert experts sme reviewer manual hand crowd",
    "teacher clinician physician",
)
# A model may go by one of these too.
MAYBE_PEOPLE = _set("rater raters coder labeler labeller person worker author user my owner")
TRUTH = _set(
    "gold golden ground truth groundtruth true gt adjudicated expect expected reference ref target oracle"
)
ROLES = _set("judge judges judged grader evaluator")
JUDGES = ROLES | _set("llm model auto automated ai machine predicted pred")
VERDICTS = ("verdict", "judgment", "judgement")
SCORES = _set("score scores rating ratings")
VALUES = SCORES | _set(
    "label labels verdict verdicts judgment judgement judgments decision vote votes prediction answer result",
    "value choice winner preference class pass passed binary raw eval assessment",
)
SUMMARIES = _set(
    "majority consensus mean average avg median total sum final adjudicated ensemble panel jury best"
)
COMPARISONS = _set(
    "agree agrees agreed agreement disagree disagrees disagreement unanimous match matches matched mismatch",
    "diff delta same aligned",
)
MEASURES = _set(
    "count counts turn turns round run seed fold batch rank order position level length len row item doc",
    "tokens words chars latency duration elapsed time timestamp cost usd ms s sec seconds index idx id step",
    "steps attempt attempts retries temperature threshold weight uncertainty entropy probability prob",
    "logprob std variance errors error k version year calls confidence conf",
)
FLAGS = _set(
    "flag flagged checked verified reviewed done cached truncated skipped used called fallback parsed parse",
    "error exception failed failure timeout",
)
EXPLANATIONS = _set(
    "explanation reason reasons reasoning rationale justification critique analysis feedback thought"
)
REMARKS = _set("note notes comment comments remark remarks")
NOTES = REMARKS | _set("source url date prompt rubric criteria instructions")
QUESTIONS = _set("question query prompt input instruction message request")
OUTPUTS = (
    *("output", "response", "answer", "completion", "candidate"),
    *("generation", "summary", "reply", "prediction"),
)
REFERENCES = (
    *("reference", "truth", "expected", "gold", "golden", "target", "ideal"),
    *("context", "contexts", "document", "passage", "article", "evidence", "knowledge", "source"),
)
SYSTEMS = (
    *("system", "model", "model_name", "generator", "system_name", "variant", "arm", "method", "config"),
    *(f"{role}_model" for role in ("answer", "response", "generator", "target", "candidate")),
)
# Rows that differ in one of these may be about one output, which was judged again in another way.
SETUPS = JUDGES | _set("prompt template version rubric run rep repetition attempt seed temperature round")
QUALITIES = _set(
    "accuracy clarity coherence completeness conciseness consistency correctness empathy factuality facts",
    "faithful faithfulness fluency format grounded groundedness grounding hallucination harmfulness helpful",
    "helpfulness informativeness precision readability recall relevance relevancy safety style tone toxicity",
)

# A name with one of these asks something of the item, as `judge_contains_answer` does.
PREDICATES = _set("is has in contains supports contradicts mentions follows uses cites")

_FAMILIES = re.compile(
    r"gpt|claude|sonnet|opus|haiku|gemini|gemma|llama|mi[sx]tral|\bo[134]\b|kimi|qwen|deepseek|grok|openai"
)
_CAPITAL_ENDING = re.compile(r"(?<=[a-z]{3})(?=[A-Z](?![^\W\d_]))")
_PARTS = {
    **dict.fromkeys(
        ("answer", "verdict", "label", "prediction", "pred", "vote", "judgment", "decision"), "answer"
    ),
    **dict.fromkeys(("score", "rating"), "score"),
    **dict.fromkeys(("response", "output"), "reply"),
    **dict.fromkeys(("confidence", "conf"), "confidence"),
    **dict.fromkeys(("is_correct", "correct", "grade"), "grade"),
}
_PERSON = re.compile(rf"(?:{'|'.join(sorted(PEOPLE | MAYBE_PEOPLE))})(?:_?\d+|_[a-z])|human")
_FAILED = re.compile(
    r"(?:is_|(?:parse|parsing|api|call)_)?(?:error|exception|failed|failure|timeout|timed_out)(?:_flag|_message|_msg)?"
)
_SUCCEEDED = re.compile(r"parsed|(?:parse|parsing|api|call)_(?:ok|success|succeeded|valid)")


def words_of(name: str) -> list[str]:
    """`Human2 label` has the words human, 2 and label, and `annotatorA` has annotator and a."""
    return re.findall(r"[^\W\d_]+|\d+", plain_name(_CAPITAL_ENDING.sub("_", name)))


def names_a_model(text: str) -> bool:
    return bool(_FAMILIES.search(text.lower()))


def names_a_person(name: str) -> bool:
    """Whether the value of a model or rater column names a person, such as `human` or `expert_2`."""
    return bool(_PERSON.fullmatch(plain_name(name)))


def describes(header: str) -> bool:
    """Whether it says something of the item, as `refused` and `format_ok` do."""
    return header.endswith(("ed", "_ok", "_hit", "_found", "_present"))


def failure_field(words: Sequence[str]) -> str | None:
    """Returns `error` if the name marks failed calls, `success` if it marks sound ones, and else None."""
    name = "_".join(words)
    return "error" if _FAILED.fullmatch(name) else "success" if _SUCCEEDED.fullmatch(name) else None


def split_part(name: str) -> tuple[str, str | None]:
    """Splits a name into a model and a part, so `gpt-4 confidence` and `confidence_gpt-4` give the same."""
    for word, part in _PARTS.items():
        spelled = word.replace("_", "[ _]?")
        for pattern in (rf"(.+?)[\s_.:(/-]+{spelled}\)?", rf"{spelled}s?[\s_.:(-]+(.+?)\)?"):
            if match := re.fullmatch(pattern, name, re.IGNORECASE):
                return match[1], part
    return name, None


def without(name: str, words: Sequence[str]) -> str:
    """The name with these words taken out, and otherwise spelled as it was."""
    if not all(word in re.findall(r"[^\W\d_]+|\d+", name.lower()) for word in words):
        name = "_".join(words_of(name))  # Only capitals part its words, as in `humanTone`.
    for word in words:
        name = re.sub(rf"(?<![^\W\d_]){re.escape(word)}(?![^\W\d_])[\W_]*", "", name, count=1, flags=re.I)
    return re.sub(r"^[\W_]+|[\W_]+$", "", name)
