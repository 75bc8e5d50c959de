import gzip
import re
import zipfile

import pytest

from panelaudit import limits
from panelaudit.project import PROJECT_DIR

HEADER = "id,model,answer\n"


def test_a_long_line(desk):
    path = desk.write("a.csv", f"{HEADER}1,a,{'x' * limits.MAX_LINE_BYTES}\n")
    assert "line 2: the line is over the limit" in desk.refuses(path)


def test_deep_nesting(desk):
    path = desk.write("a.jsonl", '{"id": 1, "answer": ' + "[" * 100_000 + "]" * 100_000 + "}")
    assert "nested over the limit" in desk.refuses(path)


def test_too_many_models(desk):
    path = desk.write("a.csv", HEADER + "".join(f"1,m{n},x\n" for n in range(limits.MAX_MODELS + 1)))
    assert f"line {limits.MAX_MODELS + 2}: the models are over the limit" in desk.refuses(path)


def test_too_many_panels(desk):
    panels = [f"--panel=p{n}=a,b" for n in range(limits.MAX_PANELS + 1)]
    assert "over the limit" in desk.refuses(desk.write("a.csv", HEADER), *panels, exit_code=2)


def test_too_many_options(desk):
    path = desk.write("a.csv", f"id,model,answer,options\n1,a,x,{'|'.join(map(str, range(1001)))}\n")
    assert "line 2: the question's 1,001 options" in desk.refuses(path)


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_UNPACKED_BYTES", "PACKING_RATIO_FROM_BYTES"])
@pytest.mark.parametrize("name", ["a.csv.gz", "a.eval", "a.xlsx"])
def test_what_is_too_large_stored_or_unpacked(desk, monkeypatch, limit, name):
    content, path = HEADER.encode() + b"\n" * 2_000_000, desk.folder / name
    if name.endswith(".gz"):
        path.write_bytes(gzip.compress(content))
    else:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("header.json", content)
    monkeypatch.setattr(limits, limit, 1000)
    assert "over the limit" in desk.refuses(path)


def test_the_docs_state_each_limit():
    page = (PROJECT_DIR / "docs" / "reference" / "limits.md").read_text()
    units = {"": 1, " MiB": 2**20, " GiB": 2**30}
    stated = {int(n.replace(",", "")) * units[unit] for n, unit in re.findall(r"(\d[\d,]*)( [MG]iB|)", page)}
    assert {name for name, value in vars(limits).items() if name.isupper() and value not in stated} == set()
