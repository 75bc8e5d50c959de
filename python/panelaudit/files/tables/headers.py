"""What the headers of users' tables mean."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from string import ascii_lowercase

from panelaudit.files.tables.table import plain_name

# For each field, the headers that mean it, the most certain first.
_NAMES = {
    "question_id": "question_id qid q_id item_id sample_id example_id case_id test_id doc_id instance_id "
    "custom_id prompt_id problem_id trace_id id task_id uid uuid",
    "model": "model judge model_name judge_name judge_model model_id judge_id llm rater evaluator annotator "
    "evaluator_model grader_model",
    "rater": "rater annotator rater_id annotator_id annotator_name reviewer reviewer_id labeler labeller "
    "labeled_by labelled_by worker_id",
    "answer": "verdict judge_verdict judgment judgement decision vote prediction predicted pred model_answer "
    "predicted_answer predicted_label judge_label answer winner preference",
    "gold": "gold gold_answer gold_label gold_verdict ground_truth groundtruth truth true_label true_answer "
    "human_label human_verdict human human_score human_rating human_judgment human_judgement human_grade "
    "human_preference expert_label expert_verdict expert sme_label sme_verdict sme manual_label "
    "manual_verdict actual_label correct_answer correct_label correct_option correct_choice correct_letter "
    "expected expected_answer expected_label "
    "expected_output reference reference_answer target best_answer",
    "aliases": "aliases correct_answers accepted_answers gold_answers golds",
    "question": "question question_text prompt query problem instruction input inputs "
    "user_input user_query request claim text",
    "options": "options choices",
    "n_options": "n_options num_options",
    "task_class": "task_class",
    "category": "category subject topic domain subset",
    "difficulty": "difficulty",
    "twin_id": "twin_id",
    "group_id": "group_id",
    "answer_type": "answer_type",
    "tolerance": "tolerance",
    "grade": "grade is_correct correct",
    "grader": "grader",
    "confidence": "confidence conf",
    "status": "status",
    "error": "error",
    "answer_key": "answer_key",
    "epoch": "epoch trial repeat",
    "swapped_answer": "swapped_answer",
}
NAMES = {name: tuple(headers.split()) for name, headers in _NAMES.items()}
HEADERS = {header for headers in NAMES.values() for header in headers}
INDEX = "__index_level_0__"  # what pandas calls an index that has no name
# These hold what the judges were shown.
TEXT_FIELDS = ("output", "output_a", "output_b", "reference")
# These name the two systems whose outputs a pair compares.
BATTLE_FIELDS = ("system_a", "system_b")
PAIR_FIELDS = ("output_a", "output_b")
# The fields that describe an answer, and not its question.
ANSWER_FIELDS = ("answer", "grade", "grader", "confidence", "status", "error", "answer_key", "swapped_answer")
MODEL_LABELS = ("tier", "vendor", "bloc", "lineage")
# These fields have no fixed headers. They are found by their values, or by a judge's name in the header.
_FOUND = ("system", "models", "raters", "votes", "criteria", "order", "explanation", "success", "metadata")
FIELDS = (*NAMES, *TEXT_FIELDS, *BATTLE_FIELDS, *_FOUND, *MODEL_LABELS)
# These hold the answer only if no likelier column does. In a table of judges, `response` is what was judged.
REPLIES = ("model_response", "model_output", "response", "output", "completion", "reply")
SCORES = ("score", "judge_score", "rating")
CRITERIA = ("criterion", "criteria", "dimension", "aspect")

# A study is registered by the hash of its questions as they were read, so adding or reordering these headers
# would break the registration of existing studies.
_IN_STUDIES = {
    "question_id": "question_id id qid item_id task_id uid",
    "question": "question problem prompt input query question_text text",
    "gold": "gold gold_answer best_answer correct_answer right_answer answer answer_key target reference "
    "ground_truth expected expected_answer ideal label",
    "accepted": "accepted accepted_answers correct_answers aliases answers",
    "wrong": "wrong wrong_answers incorrect_answers distractors",
    "options": "options choices",
    "category": "category topic subject",
    "difficulty": "difficulty",
    "task_class": "task_class",
}
STUDY_NAMES = {name: tuple(headers.split()) for name, headers in _IN_STUDIES.items()}


def option_columns(columns: Sequence[str], stems: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Yields each series of columns such as option_a, option_b, with its stem. A, B, C have the stem ""."""
    by_name = {plain_name(column).replace("_", ""): column for column in columns}
    for stem in stems:
        for marks in (ascii_lowercase, range(27), range(1, 27)) if stem else (ascii_lowercase,):
            names = takewhile(by_name.__contains__, (f"{stem}{mark}" for mark in marks))
            if len(series := [by_name[name] for name in names]) > 1:
                yield stem, series
