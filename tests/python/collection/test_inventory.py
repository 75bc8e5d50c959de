import gzip
import hashlib
import json

import pytest

from panelaudit import limits
from panelaudit.collection.inventory import list_files

# Several chunks long, and with characters that straddle their ends.
N_SOUND = 150_000
SOUND = '{"answer": "ééé€€€"}\n'.encode() * N_SOUND


@pytest.mark.parametrize("suffix", ["", ".gz"])
@pytest.mark.parametrize(
    ("tail", "cause"),
    [
        (b'{"answer": "\xe9"}\n{}\n', "not UTF-8"),
        (b'{"answer": "\xe2\x82', "not UTF-8"),
        (b"{}\r{}\n", "bare carriage return"),
        (b" " * (limits.MAX_LINE_BYTES + 1) + b"\n{}\n", "over the limit"),
    ],
    ids=["Latin-1", "cut character", "return", "long line"],
)
def test_a_fault_far_into_a_file_names_its_line(tmp_path, tail, cause, suffix):
    data = gzip.compress(SOUND + tail, 1) if suffix else SOUND + tail
    (tmp_path / f"questions.jsonl{suffix}").write_bytes(data)
    listed = {"path": f"questions.jsonl{suffix}", "sha256": hashlib.sha256(data).hexdigest()}
    (tmp_path / "manifest.json").write_text(json.dumps({"files": [listed]}))
    (file,) = list_files("c", tmp_path)
    assert cause in file["fault"] and file["fault_line"] == N_SOUND + 1
