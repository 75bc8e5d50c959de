"""The words of each fitness rule. int_fitness measures them, and defaults.yml holds their thresholds."""

from typing import NamedTuple


class Rule(NamedTuple):
    measure: str  # what is held against the thresholds
    seen: str  # filled from a row of int_fitness
    advice: str
    seen_without_labels: str = ""  # where a labelled baseline lets every question count


RULES = {
    "missing_answers": Rule(
        "The share of a task class's questions that a model was not asked",
        "{who} has no row for {k:,} of {n:,} questions ({share})",
        "Collect the missing answers. A panel loses every question that one of its members lacks.",
    ),
    "error_answers": Rule(
        "The share of a model's calls that failed",
        "{k:,} of {n:,} calls to {who} failed ({share})",
        "Repeat the failed calls. They are left out, and are seldom a random part of the questions.",
    ),
    "unparsed_answers": Rule(
        "The share of a model's answers that could not be read",
        "{k:,} of {n:,} answers of {who} could not be read ({share})",
        "Look at the rows of answer_grid whose grade is 'unparsed', then mend the prompt or supply"
        " `answer_key`. They are left out, which may flatter the model.",
    ),
    "unresolved_answers": Rule(
        "The share of a model's answers that the string rules could not grade",
        "{k:,} of {n:,} answers of {who} could not be graded by the string rules ({share})",
        "Grade them with `panel-audit grade`, or supply grades. Until then they are left out.",
    ),
    "untyped_golds": Rule(
        "Where a task class has no answer type and seems to need one, the share of golds that show it",
        "{example}",
        "Set the answer type. Until then no certificate rests on the string rules' grades there.",
    ),
    "contradicted_grades": Rule(
        "Where the string rules contradict many supplied grades, the share that they contradict",
        "{example}",
        "Find out which side misreads. Until then no certificate rests on the string rules' grades there.",
    ),
    "ignored_field": Rule(
        "The share of questions with a field whose value does not fit",
        "{example}",
        "Correct the value, or rename the field if it means something else.",
    ),
    "constant_answer": Rule(
        "The share of a model's answers that its commonest answer takes",
        "{who} gives one answer ({example}) to {k:,} of {n:,} questions ({share})",
        "Check the model's prompt and how its answers are read. If it really answers so, leave it out.",
    ),
    "identical_models": Rule(
        "Leaving out shared right answers and refusals, the share of two models' answers that are the same",
        "{who} give the same answer to {k:,} of {n:,} questions that they do not both get right ({share})",
        "Check that the two names reach different models, and that no file was copied. If they are one"
        " model, keep one: agreement with oneself is no evidence.",
    ),
    "constant_gold": Rule(
        "The share of labelled questions that have the commonest gold",
        "{k:,} of {n:,} labelled questions have the same gold, {example} ({share})",
        "Check that the gold came from the right column. Shuffle the options or add questions with other"
        " golds, or a model that always gives this answer looks perfect.",
    ),
    "duplicate_questions": Rule(
        "The share of questions that repeat another's texts and options",
        "{k:,} of {n:,} questions repeat another under a new id ({share}), such as {example}",
        "Keep one of each. Copies count as separate evidence, so the intervals come out too narrow.",
    ),
    "too_few_questions": Rule(
        "The number of a task class's questions that are labelled, or beside a labelled baseline, of all",
        "only {k:,} of {n:,} questions are labelled and graded",
        "Add or label questions. With fewer than 150, a quintile of difficulty has fewer than 30.",
        "there are only {k:,} questions",
    ),
    "too_few_panel_questions": Rule(
        "The number of questions that all of a panel's members have graded answers to",
        "the panel {who} has graded answers from all its members to only {k:,} of {n:,} labelled questions",
        "Fill the members' missing, failed and ungraded answers, or add questions.",
        "the panel {who} has readable answers from all its members to only {k:,} of {n:,} questions",
    ),
    "too_few_panels": Rule(
        "The number of panels whose members share a task class",
        "the number of panels is {k:,}, and of models {n:,}",
        "A panel needs members that all answer one task class. Add their answers, or mend panels.csv.",
    ),
}
