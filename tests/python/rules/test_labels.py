from itertools import product

from panelaudit.rules.coder import Question, strings, written_scores
from panelaudit.rules.functions import query
from panelaudit.rules.judging import are_pairs
from panelaudit.rules.labels import Labels, cell_score


def test_the_score_of_a_whole_cell_is_the_one_that_the_sql_reads():
    forms = ["{}", "Score: {}", "rating:{}", "[{}]", "Rating: [[{}]]"]
    numbers = ["4", "04", "4.5", "4,5", ".5", "-1", "−1", "４", "1e1", "3-4", "4, 5", "x"]
    tops = {"": None, "/5": 5, " / 10": 10, "/7.5": 7.5, "%": 100}
    cells = {
        form.format(number + end): top for form, number, (end, top) in product(forms, numbers, tops.items())
    }
    sql = "select rules.given_score(text, [-100, top]) from cells"
    in_sql = query(sql, cells={"text": strings(cells), "top": [float(top or 99) for top in cells.values()]})
    for (text, top), (value,) in zip(cells.items(), in_sql, strict=True):
        score = cell_score(text)
        is_on_scale = score and score.value <= (top or 99)
        assert (score.value if is_on_scale else None) == value, text
        assert not score or score.out_of == top


def test_a_reply_is_read_once_and_a_number_not_by_the_sql(monkeypatch):
    asked = []

    def watched(texts):
        asked.extend(texts)
        return written_scores(texts)

    monkeypatch.setattr("panelaudit.rules.labels.written_scores", watched)
    labels, texts = Labels(["pass", "fail"], pass_at=4), ["4", "Yes, poor. Score: 1", "Yes, poor. Score: 1"]
    labels.scores(texts, keep=True)
    assert labels.of_answers(texts) == {"4": "pass", "Yes, poor. Score: 1": "fail"}
    assert asked == ["Yes, poor. Score: 1"]


def test_two_candidates_may_stand_beside_any_way_of_picking_neither():
    neither = ["tie", "Draw", "A=B", "tie (bothbad)", "both_bad", "bothgood", "Neither is right"]
    thirds = [*neither, "tier 3", "Botha"]
    found = are_pairs([Question(options=["A", "B", third]) for third in thirds])
    assert [third for third, is_pair in zip(thirds, found, strict=True) if is_pair] == neither
