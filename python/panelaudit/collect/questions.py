"""Turns a study's tables into the collection's questions: open form, choice, or both as twins."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_uppercase

from panelaudit.collect.hashing import shuffled
from panelaudit.collect.listener import warn
from panelaudit.collect.question_table import Item, QuestionTable, read_question_table
from panelaudit.collect.study import QuestionSource, Study
from panelaudit.collection.manifest import sha256_of
from panelaudit.errors import DataError, UsageError
from panelaudit.rules.coder import Question, key_texts, same_keys
from panelaudit.types import Row
from panelaudit.wording import listed, plural, shorten

# Only answers this short are compared, since the rules often match a wrong sentence to a gold that it quotes.
_MAX_WORDS = 3


@dataclass
class Questions:
    rows: list[Row] = field(default_factory=list)
    models: dict[str, list[str]] = field(default_factory=dict)  # who is asked each question
    notes: list[str] = field(default_factory=list)


def build_questions(study: Study, study_file: Path) -> Questions:
    built = Questions()
    is_choice: dict[str, bool] = {}
    for source in study.questions:
        path = study_file.parent / Path(source.file).expanduser()
        table = read_question_table(
            path, source.columns, source.sheet, source.answer_type in ("exact", "math")
        )
        if source.sha256 and (found := sha256_of(path)) != source.sha256.lower():
            raise DataError(f"the file's SHA-256 is {found}; the study says {source.sha256}", path)
        for line, row in _rows(table, source, study.seed, is_alone=len(study.questions) == 1):
            if row["question_id"] in built.models:
                cause = f"two files give the id {row['question_id']!r}; give each file its own `task_class`"
                raise DataError(cause, path, line)
            if is_choice.setdefault(row["task_class"], "options" in row) != ("options" in row):
                raise DataError(f"task class {row['task_class']!r} mixes choice and open form", path, line)
            built.rows.append(row)
            built.models[row["question_id"]] = source.models or list(study.models)
        built.notes += [f"{path.name}: {note}" for note in table.notes]
    built.rows.sort(key=lambda row: row["question_id"])
    return built


def _rows(
    table: QuestionTable, source: QuestionSource, seed: int, is_alone: bool
) -> Iterator[tuple[int, Row]]:
    if not {"gold", "accepted"} & table.roles.keys() and "gold" not in source.columns:
        raise UsageError(
            "no column holds the right answer; name it with `columns: {gold: NAME}`, or write "
            f"`columns: {{gold: null}}` if there is none. The columns are: {', '.join(table.columns)}",
            table.path,
        )
    if any(item.options for item in table.items):
        _spell_out_golds(table)
    left_out = []
    made: list[tuple[Item, list[str]]] = []
    for item in table.items:
        ask_as = source.ask_as or ("choice" if item.options else "open")
        choice = _choice_form(item, source.max_options, seed) if ask_as != "open" else {}
        if choice is None:
            left_out.append(str(item.line))
            continue
        if choice and not item.options:
            made.append((item, choice["options"]))
        task_class = source.task_class or item.task_class or table.path.name.split(".")[0] or "questions"
        question_id = item.question_id if is_alone else f"{task_class}:{item.question_id}"
        shared = {"question": item.question, "category": item.category, "difficulty": item.difficulty}
        for form_name, form in (("open", _open_form(item, source)), ("choice", choice)):
            if ask_as == "twins":
                key = {"question_id": f"{question_id}:{form_name}", "task_class": f"{task_class}-{form_name}"}
                key["twin_id"] = question_id
            elif ask_as == form_name:
                key = {"question_id": question_id, "task_class": task_class}
            else:
                continue
            row: Row = key | shared | form
            yield item.line, {name: value for name, value in row.items() if value not in (None, [])}

    need = "a right answer and two distinct wrong ones"
    if len(left_out) == len(table.items):
        raise DataError(f"no question has options, or {need} to make them from", table.path)
    if left_out:
        lines = listed(left_out, 8)
        table.notes.append(f"{plural(len(left_out), 'question')} left out for want of {need} (lines {lines})")
    if n_unlabelled := sum(not item.golds for item in table.items):
        table.notes.append(f"{plural(n_unlabelled, 'question')} with no gold")
    _warn_of_right_distractors(made, source, table.path)
    if source.ask_as != "open":
        _warn_of_repeated_golds(table)


def _warn_of_right_distractors(
    made: Sequence[tuple[Item, list[str]]], source: QuestionSource, path: Path
) -> None:
    """Warns of wrong options that may equal the gold.

    They are not removed, because the options are registered, and changing them would keep a study that is
    under way from resuming.
    """
    pairs = [
        (item.line, question, gold, option)
        for item, options in made
        for question in [Question(item.question, answer_type=source.answer_type, tolerance=source.tolerance)]
        for gold in item.golds
        for option in options
        if option not in item.golds and max(len(gold.split()), len(option.split())) <= _MAX_WORDS
    ]
    texts = list(dict.fromkeys((question, text) for _, question, *both in pairs for text in both))
    key_of = {text: keyed.answer_key for text, keyed in zip(texts, key_texts(texts), strict=True)}
    keys = [(key_of[question, gold], key_of[question, option]) for _, question, gold, option in pairs]
    same = set(same_keys(list({(gold, option) for gold, option in keys if gold and option})))
    if found := [pair for pair, key in zip(pairs, keys, strict=True) if key in same]:
        lines = list(dict.fromkeys(str(line) for line, *_ in found))
        _, _, gold, option = found[0]
        warn(
            f"{path.name}: in {plural(len(lines), 'question')} a wrong option may equal the gold, as "
            f"{shorten(option, 40)} and {shorten(gold, 40)} do (lines {listed(lines, 8)}). "
            "If so, take it out of the file before the first call."
        )


def _warn_of_repeated_golds(table: QuestionTable) -> None:
    """Warns of a table's own options that give the right answer twice, since only one letter can be right."""
    lines = [str(item.line) for item in table.items if item.golds and item.options.count(item.golds[0]) > 1]
    if lines:
        warn(
            f"{table.path.name}: in {plural(len(lines), 'question')} the right answer is among the options"
            f" twice (lines {listed(lines, 8)}). Only the first will count as right, so take the other"
            " out of the file before the first call."
        )


def _open_form(item: Item, source: QuestionSource) -> Row:
    return {
        "gold": item.golds[0] if len(item.golds) == 1 else item.golds,
        "wrong_answers": _wrong(item),
        "answer_type": source.answer_type,
        "tolerance": source.tolerance,
    }


def _choice_form(item: Item, max_options: int, seed: int) -> Row | None:
    """Builds the options and gold.

    A table's own options keep their order, as one may be "both of the above".
    """
    options = item.options
    if not options:
        wrong = shuffled(_wrong(item), seed, "distractors", item.question_id)[: max_options - 1]
        if not item.golds or len(wrong) < 2:
            return None
        options = shuffled([item.golds[0], *wrong], seed, "options", item.question_id)
    gold = ascii_uppercase[options.index(item.golds[0])] if item.golds else None
    return {"options": options, "gold": gold}


def _wrong(item: Item) -> list[str]:
    """The wrong answers, without those that the table lists twice or also as right."""
    if not item.golds:
        return []
    distinct = {_spelling(answer): answer for answer in reversed([*item.wrong, *item.options])}
    for gold in item.golds:
        distinct.pop(_spelling(gold), None)
    return sorted(distinct.values())


def _spelling(answer: str) -> str:
    return " ".join(answer.casefold().split()).rstrip(".")


def _spell_out_golds(table: QuestionTable) -> None:
    """Replaces each gold by its option's text. The whole column must name options in one way."""
    labelled = [item for item in table.items if item.options and item.golds]
    readings = {
        "a letter": [
            _position(item, list(ascii_uppercase), item.golds[0].strip("().").upper()) for item in labelled
        ],
        "an option's text": [_position(item, item.options, item.golds[0]) for item in labelled],
        "a position from 0": [_position(item, list(map(str, range(26))), item.golds[0]) for item in labelled],
        "a position from 1": [
            _position(item, list(map(str, range(1, 27))), item.golds[0]) for item in labelled
        ],
    }
    n_unread = Counter({way: positions.count(None) for way, positions in readings.items()})
    way = min(n_unread, key=n_unread.__getitem__)
    for item, position in zip(labelled, readings[way], strict=True):
        if position is None or len(item.golds) > 1:
            cause = f"the gold {'; '.join(item.golds)!r} does not name one of the options by {way}"
            raise DataError(cause, table.path, item.line)
    for other, positions in readings.items():
        if way != "a letter" and not n_unread[other] and positions != readings[way]:
            cause = f"the golds may each be {way} or {other}; write them as letters"
            raise DataError(cause, table.path, labelled[0].line)
    for item, position in zip(labelled, readings[way], strict=True):
        item.golds = [item.options[position or 0]]
    if labelled:
        table.notes.append(f"each gold was read as {way}")


def _position(item: Item, names: Sequence[str], gold: str) -> int | None:
    return names.index(gold) if gold in names[: len(item.options)] else None
