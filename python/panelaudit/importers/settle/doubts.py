"""Stops where a task class's verdicts and labels can be paired in several ways, or in none."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace

from panelaudit.errors import Ambiguity, DataError, Hint
from panelaudit.files.cells import number
from panelaudit.importers.settle.survey import Survey
from panelaudit.rules.labels import FEW_LABELS, VERDICT_WORDS, Key, Labels, is_no_label, label_key, score_in
from panelaudit.wording import listed, shorten

_LEAST_IN_COMMON = 0.05  # At least this share of the answers must be spelled like some gold.
_MOST_SCORES = 0.2  # If the labels are verdicts, at most this share of the answers may be scores.
_LEAST_ANSWERS = 10
_FEW_CLASSES = 4
_LONGEST_CLASS = 40
_TOPS = (1, 5, 10, 100)


def as_option(labels: Sequence[str]) -> str:
    """Formats labels as a value for the `--labels` option."""
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(labels)
    return text.getvalue()


def as_a_class(text: str, labels: Labels) -> Hint:
    """Suggests treating a text that was read as a failure or as "no label" as one more label."""
    is_short = len(labels.options) <= FEW_LABELS and len(text) <= _LONGEST_CLASS
    return Hint("if it is a class of its own", labels=as_option([*labels.options, text]) if is_short else ...)


def refuse_scores(survey: Survey) -> None:
    """Asks for a pass mark if the answers are scores but the labels are passes and fails."""
    scores = {text: score for text in survey.answers if (score := score_in(text)) is not None}
    graded = [text for text, score in scores.items() if score not in (0, 1)]
    # Left unread, the scores between 0 and 1 would take a judge's hardest items out of its figures.
    has_shares = len(scores) > len(graded) and any(0 < scores[text] < 1 for text in graded)
    if (
        not has_shares
        and sum(survey.answers[text] for text in graded) <= _MOST_SCORES * survey.answers.total()
    ):
        return
    values = sorted(set(scores.values()))
    top = next((top for top in _TOPS if values[-1] <= top), values[-1])
    marks = values[1:] if 1 < len(values) <= 5 else [share * top for share in (0.5, 0.7, 0.8)]
    cause = f"the labels are verdicts, but the answers are scores from {values[0]:g} to {values[-1]:g}"
    raise Ambiguity(
        cause, hints=[Hint(f"if {mark:g} or more is a pass", pass_at=f"{mark:g}") for mark in marks]
    )


def refuse_disjoint_labels(survey: Survey) -> None:
    """Stops if the answers and the golds share no label, since every answer would count as wrong."""
    if not survey.golds and survey.n_answers >= _LEAST_ANSWERS:
        survey = replace(survey, golds=survey.ratings)
    golds, said = (
        _spellings(list(survey.golds)),
        _spellings([text for text in survey.answers if not is_no_label(text)]),
    )
    words = [re.findall(r"\w+", text) for text in said.values()]
    is_met = survey.share(golds) >= _LEAST_IN_COMMON or any(
        label_key(word) in golds for each in words if len(each) > 1 for word in each
    )
    if is_met or len(golds) < 2 or not 1 < len(said) <= FEW_LABELS or any(len(each) > 2 for each in words):
        return
    gold_names, said_names = sorted(golds.values()), sorted(said.values())
    shown = [listed(map(shorten, names), 4) for names in (gold_names, said_names)]
    cause = "the golds ({}) and the answers ({}) have no label in common".format(*shown)
    if len(golds) != len(said):
        raise DataError(
            cause,
            hints=[
                Hint("to say which mean the same", labels="LABEL=OTHER,LABEL=OTHER"),
                Hint("to name another column", map={"gold": "COLUMN"}),
            ],
        )
    orders = [gold_names, gold_names[::-1]] if len(golds) <= 3 else [gold_names]
    raise Ambiguity(cause, hints=[_pairing(said_names, order) for order in orders])


def ask_about_marks(survey: Survey, marks: Sequence[str], classes: Sequence[str]) -> None:
    """Asks whether golds such as `unsure` or -1 (`marks`) are labels. `classes` are the other golds."""
    said = _spellings(
        [
            text
            for text in survey.answers
            if survey.recurrences[label_key(text)] > 1 or label_key(text) in VERDICT_WORDS
        ]
    )
    unlabelled = [text for key, text in said.items() if key not in survey.gold_keys and not is_no_label(text)]
    shared = [mark for mark in marks if survey.recurrences[label_key(mark)] and number(mark) is None]
    if shared and 1 < len(classes) <= _FEW_CLASSES and survey.share(survey.gold_keys) >= 0.5:
        labels = [*sorted(classes), *unlabelled]
        readings = [
            Hint(f"if {shared[0]!r} means that there is no label", labels=as_option(labels)),
            Hint(f"if {shared[0]!r} is a class of its own", labels=as_option([*labels, *shared])),
        ]
        raise Ambiguity(f"both golds and answers say {shared[0]!r}", hints=readings)
    if len(classes) == len(unlabelled) == len(marks) == 1 and label_key(marks[0]) not in said:
        readings = [
            Hint(
                f"if {marks[0]!r} means {unlabelled[0]}",
                labels=as_option([*classes, f"{unlabelled[0]}={marks[0]}"]),
            ),
            Hint(f"if {marks[0]!r} means that there is no label", labels=as_option([*classes, *unlabelled])),
        ]
        raise Ambiguity(
            f"the golds say {marks[0]!r}, and never {unlabelled[0]!r} as the answers do", hints=readings
        )


def _spellings(texts: Sequence[str]) -> dict[Key, str]:
    """The commonest spelling of each label."""
    return {label_key(text): text for text in reversed(texts)}


def _pairing(said: Sequence[str], golds: Sequence[str]) -> Hint:
    pairs = list(zip(said, golds, strict=True))
    # When a word is paired with a number, the word becomes the label's name.
    labels = [f"{gold}={own}" if number(own) is not None else f"{own}={gold}" for own, gold in pairs]
    return Hint("if " + listed(f"{own} means {gold}" for own, gold in pairs), labels=as_option(labels))
