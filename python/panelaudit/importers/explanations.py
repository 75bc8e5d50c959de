"""Keeps the judges' explanations in a file beside the scratch database, until their lines are written.

No step reads them, and they are often most of an import. The database would copy and sort them several times.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from panelaudit.importers.scratch import Scratch, joined


class Explanations:
    def __init__(self, database: Scratch) -> None:
        self._database, self._path = database, database.folder / "explanations"
        self._path.touch()

    def put_aside(self, answers: pa.Table) -> pa.Table:
        """Replaces each `explanation` with its place in the file, which holds it as JSON."""
        texts = answers["explanation"].combine_chunks().cast(pa.large_string())
        encoded = self._database.as_json(texts)
        n_bytes = pc.binary_length(encoded).cast(pa.int64())
        with self._path.open("ab") as file:
            ends = np.cumsum(n_bytes.fill_null(0).to_numpy()) + file.tell()
            file.write(joined(encoded))
        places = pa.StructArray.from_arrays(
            [pc.subtract(ends, n_bytes), n_bytes, pc.utf8_length(texts)],
            ["start", "n_bytes", "n_characters"],
            mask=texts.is_null(),
        )
        return answers.drop_columns("explanation").append_column("explanation", places)

    def put_back(self, lines: pa.RecordBatch) -> bytes:
        """Joins the lines. Each is a `head`, the text of `n_bytes` at `start` if it has one, and a `tail`."""
        if lines["start"].null_count == len(lines):
            return joined(lines["head"])
        parts = []
        with self._path.open("rb", buffering=0) as file:
            columns = (
                lines["head"].cast(pa.binary()),
                lines["start"],
                lines["n_bytes"],
                lines["tail"].cast(pa.binary()),
            )
            for head, start, n_bytes, tail in zip(*(column.to_pylist() for column in columns), strict=True):
                parts.append(head)
                if n_bytes:
                    file.seek(start)
                    parts += file.read(n_bytes), tail
        return b"".join(parts)
