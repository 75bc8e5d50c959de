"""One task class's answers as arrays, and as bits. The warehouse says what is right and what agrees."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from panelaudit.decide.recommend.median_vote import Scores
from panelaudit.rules.macros import render
from panelaudit.stats.resampling import Counts, Flags
from panelaudit.warehouse.files import Connection
from panelaudit.warehouse.scope import use_model

PackedFlags = NDArray[np.uint64]  # Each word holds the flags of 64 questions.


@dataclass(frozen=True)
class Bits:
    """Sets of questions as bits, 64 to a word. Each array is indexed by model first and by word last."""

    n_questions: int
    same: PackedFlags  # model × model × word; a model is the same as itself where it gave an answer
    right: PackedFlags
    wrong: PackedFlags
    unseen: PackedFlags
    # Model × model × word: a bit is set where the second model's key wins the tie-break. This is None if
    # models that agree always have the same grade, since the tie-break then changes nothing.
    yields_to: PackedFlags | None
    scores: Scores | None  # on a scale, the vote reads these instead

    @property
    def n_words(self) -> int:
        """The number of words that one model's answers take. On a scale, each score takes a whole word."""
        return self.n_questions if self.scores else int(self.right.shape[1])


@dataclass(frozen=True)
class Answers:
    """Each array is models × labelled questions, unless it says otherwise."""

    models: list[str]
    keys: Counts  # -1 where there is no answer key
    is_given: Flags
    is_right: Flags
    is_wrong: Flags
    is_unseen: Flags  # missing, failed or unreadable: it could have been any answer
    alike: Any  # This sparse keys × keys matrix marks unequal keys that are the same answer.
    # The panel is chosen on the first `n_choosing` questions. The cut is the group boundary nearest to half.
    n_choosing: int
    is_other: Flags  # This has one flag per question, set if its gold is not the commonest gold.
    gives_commonest: Flags
    commonest_score: float  # This is the commonest gold as a score. It is used only on a scale.
    scores: Scores | None = None

    @property
    def n_questions(self) -> int:
        return int(self.keys.shape[1])

    def bits(self, models: Counts, questions: slice) -> Bits:
        keys = self.keys[models, questions]
        has_key = keys >= 0
        holders = sparse.csr_array(
            (np.ones(has_key.sum(), bool), (keys[has_key], np.nonzero(has_key)[0])),
            shape=(self.alike.shape[0], len(models)),
        )
        right, wrong, unseen, given = (
            pack(flags[models, questions])
            for flags in (self.is_right, self.is_wrong, self.is_unseen, self.is_given)
        )
        same = np.empty((len(models), *given.shape), np.uint64)
        has_mixed_grades = False
        for model in range(len(models)):
            is_same = (keys == keys[model]) & has_key
            if self.alike.nnz:
                answered = np.flatnonzero(has_key[model])
                places, mates = (self.alike[keys[model, answered]] @ holders).nonzero()
                is_same[mates, answered[places]] = True
            same[model] = pack(is_same)
            same[model, model] = given[model]
            has_mixed_grades |= (same[model] & ((right ^ right[model]) | (wrong ^ wrong[model]))).any()
        yields_to = np.array([pack(keys < own) for own in keys]) if has_mixed_grades else None
        return Bits(
            keys.shape[1],
            same,
            right,
            wrong,
            unseen,
            yields_to,
            self.scores and self.scores.of(models, questions),
        )


def pack(flags: Flags) -> PackedFlags:
    padded = np.pad(flags, ((0, 0), (0, -flags.shape[1] % 64)))
    return np.ascontiguousarray(np.packbits(padded, axis=1)).view(np.uint64)


def unpack(words: PackedFlags, n_questions: int) -> Flags:
    return np.unpackbits(words.view(np.uint8), axis=-1, count=n_questions).astype(bool)


def load_answers(connection: Connection, collection: str, task_class: str, seed: int) -> Answers:
    # The search breaks ties by this order, so it comes from what the models said and not from their names.
    listed = connection.execute(
        "select model from main.answer_grid where collection = ? and task_class = ? group by model"
        " order by bit_xor(md5_number_lower(concat_ws(' ', question_id, grade, answer_key))), model",
        [collection, task_class],
    )
    models = [model for (model,) in listed.fetchall()]
    use_model(connection, "int_labelled_answers")
    commonest_score = _store_commonest(connection, collection, task_class)
    connection.execute(
        f"create or replace temp table answers as {render(_sql('numbered'))}",
        {"collection": collection, "task_class": task_class, "seed": seed, "models": models},
    )
    rows = connection.execute("select * exclude (answer_key, is_choice) from answers").fetchnumpy()
    pairs = connection.execute(_sql("alike")).fetchnumpy()
    connection.execute("drop table temp.answers; drop table temp.commonest")
    n_questions = int(np.asarray(rows["place"]).max(initial=-1)) + 1

    def grid(column: str, where_missing: float) -> Any:
        values = np.full((len(models), n_questions), where_missing, np.asarray(rows[column]).dtype)
        values[rows["model"], rows["place"]] = rows[column]
        return values

    keys = grid("key_number", -1)
    n_keys = int(keys.max(initial=0)) + 1
    ends = np.asarray(pairs["number_a"]), np.asarray(pairs["number_b"])
    alike = sparse.csr_array((np.ones(len(ends[0]), bool), ends), shape=(n_keys, n_keys))
    flags = (grid(column, False) for column in ("is_given", "is_right", "is_wrong"))
    is_given, is_right, is_wrong = flags
    scores = None
    if not np.isnan(rows["score"]).all():
        tolerance = grid("tolerance", 0).max(axis=0)
        scores = Scores(grid("score", np.nan), grid("score_offset", np.nan), is_right, tolerance)
    edges = np.flatnonzero(np.diff(grid("unit", 0).max(axis=0, initial=0), prepend=0))
    n_choosing = int(min(edges, key=lambda edge: abs(edge - n_questions // 2), default=0))
    return Answers(
        models,
        keys,
        is_given,
        is_right,
        is_wrong,
        grid("is_unseen", True),
        alike + alike.T,
        n_choosing,
        grid("is_other", False).any(axis=0),
        grid("gives_commonest", False),
        commonest_score,
        scores,
    )


def _store_commonest(connection: Connection, collection: str, task_class: str) -> float:
    """Finds the commonest gold over all the answers, since a build stores it only for its own panels.

    It is stored in the temporary table `commonest`, and returned as a score (NaN if it is not a number).
    """
    model = render("{{ commonest_gold('pooled') }}")
    connection.execute(
        f"create or replace temp table commonest as with pooled as ({_sql('pooled')})"
        f" select gold, answer_key from ({model})",
        {"collection": collection, "task_class": task_class},
    )
    as_score = "select coalesce(min(try_cast(gold as double)), 'nan') from commonest"
    ((score,),) = connection.execute(as_score).fetchall()
    return float(score)


def _sql(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text("utf-8")
