"""The words of each fitness rule. int_fitness measures them, and defaults.yml holds their thresholds."""

from typing import NamedTuple


class Rule(NamedTuple):
    fault: str  # This is the title where the rule has tripped.
    sound: str  # This is what holds where it has not.
    measure: str  # This is what is held against the thresholds.
    seen: str  # A row of int_fitness fills this in.
    advice: str
    seen_without_labels: str = ""  # This replaces `seen` where a labelled baseline lets every item count.


RULES = {
    "missing_answers": Rule(
        "Answers are missing",
        "The judges were asked about enough of the items",
        "The share of the items that a judge was not asked about",
        "{who} has no row for {k:,} of {n:,} items ({share})",
        "Collect the missing answers. A panel loses every item that one of its judges lacks.",
    ),
    "error_answers": Rule(
        "Calls failed",
        "Enough of the calls went through",
        "The share of a judge's calls that failed",
        "{k:,} of {n:,} calls to {who} failed ({share})",
        "Repeat the failed calls. They are left out, and are seldom a random part of the items.",
    ),
    "unparsed_answers": Rule(
        "Answers could not be read",
        "The answers can be read",
        "The share of a judge's answers that could not be read",
        "{k:,} of {n:,} answers of {who} could not be read ({share})",
        "Look at the rows of answer_grid whose grade is 'unparsed', then mend the prompt or supply"
        " `answer_key`. They are left out, which may flatter the judge.",
    ),
    "unresolved_answers": Rule(
        "Answers could not be graded",
        "The answers can be graded",
        "The share of a model's answers that the string rules could not grade",
        "{k:,} of {n:,} answers of {who} could not be graded by the string rules ({share})",
        "Grade them with `panel-audit grade`, or supply grades. Until then they are left out.",
    ),
    "untyped_golds": Rule(
        "An answer type is needed",
        "The labels fit the answer type",
        "Where there is no answer type and one seems to be needed, the share of labels that show it",
        "{example}",
        "Set the answer type. Until then, nothing is accepted on the string rules' grades there.",
    ),
    "contradicted_grades": Rule(
        "The supplied grades are in doubt",
        "The string rules bear out any supplied grades",
        "Where the string rules contradict many supplied grades, the share that they contradict",
        "{example}",
        "Find out which side misreads. Until then, nothing is accepted on the string rules' grades there.",
    ),
    "ignored_field": Rule(
        "A field was ignored",
        "Every field can be used",
        "The share of items with a field whose value does not fit",
        "{example}",
        "Correct the value, or rename the field if it means something else.",
    ),
    "constant_answer": Rule(
        "A judge nearly always says the same",
        "Each judge varies its answers",
        "The share of a judge's answers that its commonest answer takes",
        "{who} gives one answer ({example}) to {k:,} of {n:,} items ({share})",
        "Check the judge's prompt and how its answers are read. If it really answers so, leave it out.",
    ),
    "identical_models": Rule(
        "Two judges seem to be one",
        "The judges differ from each other",
        "Leaving out shared right answers and refusals, the share of two judges' answers that are the same",
        "{who} give the same answer to {k:,} of {n:,} items that they do not both get right ({share})",
        "Check that the two names reach different models, and that no file was copied. If they are one"
        " model, keep one: agreement with oneself is no evidence.",
    ),
    "constant_gold": Rule(
        "Nearly every label is the same",
        "The labels vary",
        "The share of labelled items that have the commonest label",
        "{k:,} of {n:,} labelled items have the same label, {example} ({share})",
        "Check that the labels came from the right column. Shuffle the options or add items with other"
        " labels, or a judge that always gives this answer looks perfect.",
    ),
    "duplicate_questions": Rule(
        "Items are repeated",
        "The items differ from each other",
        "The share of items that repeat another's texts and options",
        "{k:,} of {n:,} items repeat another under a new id ({share}), such as {example}",
        "Keep one of each. Copies count as separate evidence, so the intervals come out too narrow.",
    ),
    "too_few_questions": Rule(
        "There are too few items or labels",
        "There are enough items",
        "The number of labelled items, or of all the items if the baseline has labels",
        "only {k:,} of {n:,} items are labelled and graded",
        "Add or label items. With fewer than 150, the hardest fifth is too small to judge by itself.",
        "there are only {k:,} items",
    ),
    "too_few_panel_questions": Rule(
        "The judges have too few items in common",
        "The judges have enough items in common",
        "The number of items on which all of a panel's judges have graded answers",
        "the panel {who} has graded answers from all its judges to only {k:,} of {n:,} labelled items",
        "Fill in the judges' missing, failed and ungraded answers, or add items.",
        "the panel {who} has readable answers from all its judges to only {k:,} of {n:,} items",
    ),
    "too_few_panels": Rule(
        "There is no panel",
        "There is a panel to audit",
        "The number of panels whose judges share a criterion",
        "the number of panels is {k:,}, and of models {n:,}",
        "A panel needs judges that all answer on one criterion. Add their answers, or mend panels.csv.",
    ),
}
