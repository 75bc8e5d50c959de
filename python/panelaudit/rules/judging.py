"""Runs the warehouse's rules for scores and for both orders, for callers that have no warehouse."""

from collections.abc import Sequence

from panelaudit.rules.coder import Question, question_columns, read_texts, strings
from panelaudit.rules.functions import repeated_query
from panelaudit.rules.macros import render


def given_scores(texts: Sequence[tuple[str, Sequence[float]]]) -> list[str | None]:
    """Spells each (gold or rating, scale) in a standard way, or gives None if it is not on that scale."""
    if not texts:
        return []
    columns = question_columns([Question(scale=scale) for _, scale in texts])
    columns["text"] = strings(text for text, _ in texts)
    sql = "select rules.score_text(rules.given_score(text, scale)) from given"
    return [score for (score,) in repeated_query(sql, given=columns)]


def are_pairs(questions: Sequence[Question]) -> list[bool]:
    """Whether each question's options are two candidates."""
    sql = "select rules.candidates(options, n_options) is not null from questions"
    return [is_pair for (is_pair,) in repeated_query(sql, questions=question_columns(questions))]


def joint_grades(answers: Sequence[tuple[Question, str | None, str | None]]) -> list[str | None]:
    """The grade of each (question, text in the order AB, text in the order BA); None if neither is read."""
    return _joint("joint_grade", answers)


def joint_keys(answers: Sequence[tuple[Question, str | None, str | None]]) -> list[str | None]:
    """Returns the judge's answer over both orders, a letter or `tie`, for the input of `joint_grades`."""
    return _joint("joint_key", answers)


def _joint(column: str, answers: Sequence[tuple[Question, str | None, str | None]]) -> list[str | None]:
    if not answers:
        return []
    read = read_texts([(question, text) for question, *texts in answers for text in texts])
    columns = question_columns([question for question, _, _ in answers]) | {
        "answer_key": strings(each.answer_key for each in read[::2]),
        "final_answer": strings(each.final_answer for each in read[::2]),
        "swapped_key": strings(each.answer_key for each in read[1::2]),
        "swapped_final_answer": strings(each.final_answer for each in read[1::2]),
    }
    golds = render("{{ standard_golds('golds', 'asked') }}")
    joined = render("{{ both_orders('pairs') }}")
    sql = (
        f"with pairs as (select * replace ({golds} as golds) from asked)"
        f" select {column} from ({joined}) order by question_key"
    )
    return [value for (value,) in repeated_query(sql, asked=columns)]
