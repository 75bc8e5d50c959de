"""The view `kept` as the lines of a collection's answers file."""

from collections.abc import Iterator

from panelaudit.importers.scratch import Scratch

# A sort that fits in memory is much faster, but each part may have to scan all the answers.
_ANSWERS_PER_PART, _MAX_PARTS = 600_000, 32
_LINES = """
    select concat(
        opening, naming, coalesce(json_text(answer), 'null'),
        text_member('grade', grade), text_member('grader', grader), json_member('confidence', confidence),
        text_member('answer_key', answer_key), json_member('reply', json_text(reply)),
        json_member('metadata', metadata), case when is_error then ', "status": "error"' end,
        case when has_swapped
            then json_member('swapped_answer', coalesce(json_text(swapped_answer), 'null')) end,
        json_member('swapped_reply', json_text(swapped_reply)), '}\n'
    )
    from kept
    join (select question, '{"question_id": ' || json_text(question_id) as opening from ids)
        using (question)
    join (
        select model, row_number() over (order by name) as turn,
            json_member('model', json_text(name)) || ', "answer": ' as naming
        from models
    ) using (model)
"""


def answer_lines(database: Scratch) -> Iterator[bytes]:
    """As JSONL, in the order of the questions, and within one, of the models' names."""
    lowest, highest, n_answers = database.one("select min(question), max(question), count(*) from answers")
    if not n_answers:
        return
    size = (highest - lowest) // min(n_answers // _ANSWERS_PER_PART + 1, _MAX_PARTS) + 1
    for first in range(lowest, highest + 1, size):
        among = f"question between {first} and {first + size - 1}"
        yield from database.lines(f"{_LINES} where {among} order by question, turn")
