"""Stores each call's result on disk before the next call is made, so that none is paid for twice."""

import json
import os
import threading
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from panelaudit.collect.calls import Call, Dialect, Reply, Result
from panelaudit.collect.hashing import fingerprint
from panelaudit.errors import DataError
from panelaudit.files.writing import naming

FOLDER = "calls"
_FORMAT = 1


class Journal:
    def __init__(self, collection: Path, stage: str) -> None:
        self.path = collection / FOLDER / f"{stage}.jsonl"
        self.answered: dict[str, Result] = {}
        self.failed: dict[str, Result] = {}
        self.n_failures: Counter[str] = Counter()
        self._n_bytes = 0
        self._lock = threading.Lock()
        if self.path.is_file():
            self._load()

    def reply_to(self, call: Call) -> Reply | None:
        result = self.answered.get(call.id)
        return result.reply if result else None

    def add(self, result: Result) -> None:
        record = {"format": _FORMAT, **asdict(result)}
        line = json.dumps({**record, "sha256": fingerprint(record)}).encode() + b"\n"
        with self._lock, naming(self.path):
            self.path.parent.mkdir(exist_ok=True)
            with self.path.open("ab") as file:
                file.truncate(self._n_bytes)  # drops the half line that a kill or a full disk left
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
            self._n_bytes += len(line)
            self._remember(result)

    def _load(self) -> None:
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if not line.endswith(b"\n"):
                    break
                if line.strip():
                    self._remember(self._parse(line, number))
                self._n_bytes += len(line)

    def _parse(self, line: bytes, number: int) -> Result:
        try:
            record = json.loads(line)
            if record.pop("sha256") == fingerprint(record) and record.pop("format") == _FORMAT:
                parts = {
                    "about": tuple(record["about"]),
                    "dialect": Dialect(**record["dialect"]),
                    "reply": record["reply"] and Reply(**record["reply"]),
                }
                return Result(**record | parts)
        except (ValueError, LookupError, TypeError, AttributeError):
            pass
        cause = "this stored call is damaged or was edited; delete the line, and the call is made again"
        raise DataError(cause, self.path, number)

    def _remember(self, result: Result) -> None:
        if result.reply:
            self.answered.setdefault(result.id, result)
        else:
            self.failed[result.id] = result
            self.n_failures[result.id] += 1
