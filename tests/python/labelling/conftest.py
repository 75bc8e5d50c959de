import shutil

import pandas as pd
import pytest

import panelaudit
from support.labelling_page import Server

QUICK = {"n_bootstrap": 20, "n_permutations": 20}


def sheet(n_items=400):
    """Two flawless judges and no labels. An item's text says whether it is sound, for a test to label by."""
    truth = pd.Series(["pass", "fail"] * (n_items // 2))
    colours = ["red", "red", "blue", "blue"] * (n_items // 4)
    return pd.DataFrame(
        {
            "id": range(n_items),
            "question": [f"What is item {n} about?" for n in range(n_items)],
            "output": [
                f"<b>Item</b> {n} is {'sound' if each == 'pass' else 'broken'}."
                for n, each in enumerate(truth)
            ],
            "heron": truth,
            "heron_explanation": truth + " for a secret reason",
            "crane": truth,
            "house_style": [f"Write in {colour} ink." for colour in colours],
            "queue": truth.map({"pass": "ship it", "fail": "hold it"}),
        }
    )


@pytest.fixture(scope="session")
def audited(tmp_path_factory):
    home = tmp_path_factory.mktemp("to-label")
    sheet().to_csv(home / "answers.csv", index=False)
    panelaudit.audit(home / "answers.csv", output=home / "audit", variables=QUICK).close()
    return home


@pytest.fixture
def folder(audited, tmp_path):
    """A copy of the audit's folder, with its sheet beside it."""
    shutil.copytree(audited, tmp_path, dirs_exist_ok=True)
    return tmp_path / "audit"


@pytest.fixture
def serve():
    servers = []

    def start(*arguments):
        servers.append(Server(*arguments))
        return servers[-1]

    yield start
    for server in servers:
        server.process.kill()
        server.process.wait()
        server.process.stdout.close()
