import pytest

from panelaudit.collection.manifest import SPELLINGS, read_manifest
from panelaudit.decide.cases import make_case
from panelaudit.decide.reading import Reading
from panelaudit.rules import key_texts


def sheet(desk, header, *lines):
    """Twenty rows or more, each with its number as its id."""
    numbered = (f"{n},{line}" for n, line in enumerate(lines * 20))
    return desk.write("sheet.csv", "\n".join([f"id,{header}", *numbered]))


def models(imported):
    return {model for _, model in imported.of()}


def test_the_spellings_of_a_preference_are_one_option_each(desk):
    path = sheet(
        desk, "j1,j2,human", "model_a,Response A,A", "B,Output (b),model_b", "draw,tie (bothbad),Tie"
    )
    imported = desk.imports(path)
    assert imported.questions["0"]["options"] == ["A", "B", "tie"]
    assert all("60/60" in imported.line_of(judge) for judge in ("j1", "j2"))


def test_what_was_compared_is_no_judge(desk):
    header = "model_a,model_b,j1,j2,human"
    imported = desk.imports(sheet(desk, header, "x,y,model_a,A,model_a", "y,x,model_b,A,model_b"))
    assert models(imported) == {"j1", "j2"}
    assert "40/40" in imported.line_of("j1") and "20/40" in imported.line_of("j2")


def test_c_beside_tie_is_ambiguous(desk):
    path = sheet(desk, "j1,j2,human", "[[A]],A,A", "[[B]],B,B", "[[C]],tie,tie")
    assert "--labels A,B,tie=C" in desk.refuses(path)
    assert "60/60" in desk.imports(path, "--labels", "A,B,tie=C").line_of("j1")


def test_underscores_and_hyphens_make_no_other_label(desk):
    path = sheet(desk, "j1,j2,human", "relevant,RELEVANT,relevant", "not-relevant,NOT_RELEVANT,not relevant")
    imported = desk.imports(path)
    assert imported.questions["0"]["options"] == ["not relevant", "relevant"]
    assert all("40/40" in imported.line_of(judge) for judge in ("j1", "j2"))


def test_two_spellings_of_a_denial_are_one_label(desk):
    imported = desk.imports(sheet(desk, "j1,j2,human", "safe,safe,safe", "not safe,unsafe,unsafe"))
    assert imported.questions["0"]["options"] == ["safe", "unsafe"]
    assert "40/40" in imported.line_of("j1")


def test_a_label_that_is_never_the_gold_is_warned_of(desk):
    path = sheet(desk, "j1,j2,human", "safe,safe,safe", "harmful,unsafe,unsafe")
    assert "'harmful' is never the gold" in desk.imports(path).output


def test_a_denial_is_a_label_though_no_gold_has_it(desk):
    imported = desk.imports(
        sheet(desk, "j1,j2,human", "toxic,toxic,toxic", "not toxic,non-toxic,toxic", "not toxic,toxic,toxic")
    )
    assert imported.questions["0"]["options"] == ["non-toxic", "toxic"]
    assert set(imported.by("j2").values()) == {"toxic", "non-toxic"}


@pytest.mark.parametrize("header", ["key", "Answer key", "correct", "actual", "SME verdict", "manual_label"])
def test_the_key_is_the_gold_and_no_model(desk, header):
    imported = desk.imports(sheet(desk, f"{header},m1,m2", "A,A,B", "B,B,B", "C,C,A"))
    assert models(imported) == {"m1", "m2"}
    assert "20/60" in imported.line_of("m2")


def test_a_tick_box_is_no_judge(desk):
    path = sheet(desk, "j1,j2,human,is_urgent,reviewed", "pass,pass,pass,TRUE,yes", "fail,pass,fail,0,yes")
    imported = desk.imports(path)
    assert models(imported) == {"j1", "j2"}
    assert {imported.reading[name] for name in ("is_urgent", "reviewed")} == {"nothing, and kept as metadata"}


def test_letters_against_numbered_golds_ask_to_be_paired(desk):
    path = desk.write("t.csv", "id,model,answer,gold\n1,m,A,0\n2,m,B,1\n3,m,C,2\n")
    assert "--labels" in desk.refuses(path)
    assert "3/3" in desk.imports(path, "--labels", "A=0,B=1,C=2").line_of("m")


def test_scores_out_of_five_are_a_judges(desk):
    imported = desk.imports(sheet(desk, "j1,j2,human", "5,4/5,pass", "2,3/5,fail"), "--pass-at", 4)
    assert "40/40" in imported.line_of("j2")
    assert "Warning" not in imported.output


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["5,1,pass", "2,0,fail"], "j2 run from 0 to 1"),
        (["5,0.9,pass", "2,0.2,fail"], "j2 run from 0.2 to 0.9"),
        (["5,4,0.9", "2,3,0.2"], "the gold run from 0.2 to 0.9"),
        (["5/5,9/10,pass", "2/5,4/10,fail"], "needs one scale"),
    ],
)
def test_one_bar_on_two_scales_is_refused(desk, lines, message):
    assert message in desk.refuses(sheet(desk, "j1,j2,human", *lines), "--pass-at", 4)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["5,10,pass", "2,4,fail"], "j1 run from 2 to 5"),
        (["5,5,pass", "2,-1,fail"], "a negative one is a fail"),
        (["5,5,", "2,1,1"], "a gold of 1 is read as a pass"),
    ],
)
def test_a_doubtful_scale_is_warned_of(desk, lines, message):
    assert message in desk.imports(sheet(desk, "j1,j2,human", *lines), "--pass-at", 4).output


SCORED = {
    "Yes, it has many errors. Score: 1": "fail",
    "No, nothing is wrong. Score: 5": "pass",
    "No errors found. Score: 5": "pass",
    "<think>Score: 5</think>Yes, flawed. I rate it 2 out of 5.": "fail",
    "Yes. Score: 2. Score: 5": None,
    "Yes. Score: 3-4": None,
    "Yes. Score: one": None,
    "Yes. Score: 4/100": None,
    "No, the answer is 42": None,
    "I checked 3 claims. Verdict: pass": "pass",
    "4": "pass",
}


def judged(desk, texts):
    rows = [{"id": n, "model": "j", "answer": text, "gold": "pass"} for n, text in enumerate(texts)]
    return desk.write("judged.jsonl", rows)


def test_a_replys_score_outranks_its_words_for_the_import_and_the_router(desk):
    imported = desk.imports(judged(desk, [*SCORED, *"12345" * 3]), "--pass-at", 4)
    assert [imported.by("j")[str(n)] for n in range(len(SCORED))] == list(SCORED.values())
    assert imported.by("j", "reply")["4"] == "Yes. Score: 2. Score: 5"
    assert "several scores, or one on another scale" in imported.output

    reading = Reading(options=["pass", "fail"], spellings=read_manifest(desk.out)[SPELLINGS])
    expected = SCORED | {"4/5": "pass", "4/10": None, "4/100": None}
    cases = reading.read([make_case(None, {"j": text}) for text in expected])
    keys = key_texts([(case.question, case.answers["j"].text) for case in cases])
    assert [{"A": "pass", "B": "fail"}.get(key) for key, _ in keys] == list(expected.values())


def test_scores_are_turned_where_the_table_lists_the_options(desk):
    rows = "1,pass|fail,j,Yes it has many errors. Score: 1\n2,pass|fail,j,5\n"
    imported = desk.imports(desk.write("a.csv", f"id,options,model,answer\n{rows}"), "--pass-at", 4)
    assert imported.by("j") == {"1": "fail", "2": "pass"}


def test_a_denominator_that_shows_another_scale_is_no_silent_pass(desk):
    for texts in (["4/5", "4/100"], ["4/5", "40%"]):
        assert "needs one scale" in desk.refuses(judged(desk, texts), "--pass-at", 4)
    path = desk.write("two.csv", "id,model,answer\n1,a,Good. Score: 4/5\n1,b,Poor. Score: 4/10\n")
    assert "needs one scale" in desk.refuses(path, "--pass-at", 4)
    imported = desk.imports(judged(desk, ["5", "4/100"]), "--pass-at", 4)
    assert imported.by("j") == {"0": "pass", "1": None} and "another scale" in imported.output
    assert (
        "on the scale of '4/100'" in desk.imports(judged(desk, ["4/100"]), "--pass-at", 4, "--force").output
    )
