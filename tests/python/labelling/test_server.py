"""`panel-audit label`, through the requests that its page makes."""

import json
import signal
from urllib.parse import urlsplit

import pandas as pd
import pytest

import panelaudit
from panelaudit.collection.rows import read_kind
from panelaudit.project import PROJECT_DIR
from support.importing import run

pytestmark = pytest.mark.slow


def truth(card):
    return "pass" if "sound" in card["outputs"][0][1] else "fail"


def reviews(folder):
    return list(read_kind(folder / "answers", "reviews"))


def test_nothing_that_is_sent_gives_a_verdict_away(folder, serve):
    server = serve(folder)
    view = server.ask("view")
    assert [title for title, _ in view["card"]["before"]] == ["Question", "house_style"]
    assert not any(word in json.dumps(view) for word in ("secret reason", "ship it", "hold it", "heron"))
    assert "give a verdict away: queue" in server.opening
    verdicts = [truth(server.label(1, truth)["card"]) for _ in range(24)]
    assert (
        verdicts not in (sorted(verdicts), sorted(verdicts, reverse=True)) and verdicts[:-2] != verdicts[2:]
    )


def test_only_the_printed_address_is_served(folder, serve):
    server = serve(folder)
    address, body = urlsplit(server.address), json.dumps({"name": "first"})
    assert address.hostname == "127.0.0.1"
    assert server.request("GET", address.path)[0] == 200
    for path in ("/", "/label.js", address.path[:-2] + "/", "/%C3%A9/"):
        assert server.request("GET", path)[0] == 403
    assert server.request("POST", "/view", body)[0] == 403
    view = address.path + "view"
    assert server.request("POST", view, body, Host="other.example")[0] == 403
    assert server.request("POST", view, body, Origin="http://other.example")[0] == 403
    # An SSH tunnel may have another port at its near end.
    assert server.request("POST", view, body, Host="localhost:1", Origin="http://localhost:1")[0] == 200


def test_a_bad_label_is_refused_and_a_repeated_one_counts_once(folder, serve):
    server = serve(folder)
    item = server.ask("view")["card"]["question_id"]
    server.ask("label", status=409, item=item, answer="maybe")
    server.ask("label", status=409, item="no such item", answer="A")
    server.ask("label", status=409, item=item)
    server.ask("label", " ", status=400, item=item, answer="A")
    server.ask("label", status=413, item=item, answer="A", note="x" * 300_000)
    for _ in range(2):
        assert server.ask("label", item=item, answer=None, note=" Unclear. ")["n_own"] == 1
    server.ask("label", "FIRST", status=409, item=item, answer="A")  # This is as from a second tab.
    assert server.end()[0] == 0
    assert reviews(folder) == [
        {
            "question_id": item,
            "gold_status": "disputed",
            "reviewer": "first",
            "grader": "human",
            "note": "Unclear.",
        }
    ]


def test_an_undo_reaches_back_past_a_build(folder, serve):
    server = serve(folder)
    server.label(30, truth)
    view = server.caught_up()
    for _ in range(28):
        item = view["last"]["item"]
        view = server.ask("undo", item=item)
        assert view["card"]["question_id"] == item
    assert server.end(signal.SIGTERM)[0] == 0 and len(reviews(folder)) == 2


def test_an_audit_takes_in_the_labels_of_a_killed_server(folder, serve):
    server = serve(folder)
    server.label(5, truth)
    assert run("audit", folder.with_name("answers.csv"), "-o", folder).exit_code == 2
    server.end(signal.SIGKILL)
    assert "lacks the latest labels" in run("sql", "-w", folder, "from reviews").stderr
    with (folder / "unsealed-labels.jsonl").open("ab") as journal:
        journal.write(b'{"question_id": "1", "gol')
    assert run("audit", folder.with_name("answers.csv"), "-o", folder).exit_code == 0
    listed = pd.read_csv(folder / "decisions.csv").query("decision == 'already labelled'")
    assert len(listed) == 5 and (listed.final_label == listed.heron).all()


def test_labels_are_set_aside_if_the_collection_was_replaced_meanwhile(folder, serve):
    server, sheet = serve(folder), folder.with_name("answers.csv")
    server.label(3, truth)
    server.end(signal.SIGKILL)
    pd.read_csv(sheet).assign(id=lambda rows: rows.id[::-1].to_numpy()).to_csv(sheet, index=False)
    assert run("import", sheet, "-o", folder / "answers", "--force").exit_code == 0
    assert "labels-set-aside-1.jsonl" in serve(folder).opening and reviews(folder) == []
    assert len((folder / "labels-set-aside-1.jsonl").read_text().splitlines()) == 1 + 3


def test_an_overlap_goes_to_two_people_and_measures_their_agreement(folder, serve):
    server = serve(folder, "--overlap", "0.5")
    server.label(30, truth)
    assert server.end()[0] == 0
    server = serve(folder, "--overlap", "0.5")
    server.label(30, truth, "second")
    assert server.end()[0] == 0
    n_twice = (pd.DataFrame(reviews(folder)).groupby("question_id").reviewer.nunique() == 2).sum()
    with panelaudit.open(folder) as warehouse:
        (row,) = warehouse.rater_agreement.query("not is_panel").itertuples()
    assert len(reviews(folder)) == 60 and 7 <= n_twice <= 23
    assert (row.n_raters, row.n_questions, row.alpha) == (2, n_twice, 1)


def test_scores_become_ratings_and_each_system_shows_its_interval(tmp_path, serve):
    rows = pd.DataFrame({"id": range(300), "system": ["x", "y", "z"] * 100, "judge": [1, 2, 3, 4, 5] * 60})
    panelaudit.audit(rows, output=tmp_path / "audit", scale=(1, 5), variables={"n_bootstrap": 20}).close()
    server = serve(tmp_path / "audit")
    server.ask("label", status=409, item=server.ask("view")["card"]["question_id"], answer="6")
    server.label(75, lambda card: str(int(card["question_id"]) % 5 + 1))
    (standing,) = server.caught_up()["standings"]
    assert [line[:2] for line in standing["figures"][1:]] == ["x:", "y:", "z:"]
    assert server.end()[0] == 0
    with panelaudit.open(tmp_path / "audit") as warehouse:
        assert len(warehouse.ratings) == 75


def test_it_needs_an_audits_folder(tmp_path):
    result = run("label", tmp_path)
    assert result.exit_code == 2 and "no audit's folder" in result.output


def test_a_battle_shows_no_system_and_the_progress_shows_the_ratings(tmp_path, serve):
    rows = pd.read_csv(PROJECT_DIR / "examples" / "simulated-battles.csv").head(1500)
    panelaudit.audit(rows, output=tmp_path / "audit", variables={"n_bootstrap": 20}).close()
    view = serve(tmp_path / "audit").ask("view")
    assert not any(name in json.dumps(view["card"]) for name in set(rows.model_a))
    (standing,) = view["standings"]
    assert standing["status"] == "open" and standing["figures"][0].startswith("alder: 1,")
    assert len(standing["figures"]) == 6 and "judge" not in " ".join(standing["figures"])
