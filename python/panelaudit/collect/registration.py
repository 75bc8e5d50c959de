"""Fixes the study and its questions before the first call."""

import json
from collections.abc import Iterator, Set
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from panelaudit.collect.hashing import fingerprint, now
from panelaudit.collect.study import Study, read_study
from panelaudit.errors import DataError, UsageError
from panelaudit.files.writing import flush, written_aside

FILE = "study.json"

# None of these can change a reply, so a resumed run may change them.
_UNREGISTERED: Any = {
    "endpoints": {"__all__": {"api_key_env", "concurrency", "timeout", "retries"}},
    # The hash of the questions covers these.
    "questions": {"__all__": {"file", "sha256", "answer_type", "tolerance"}},
}


class Registration(BaseModel):
    format: Literal[1] = 1
    sha256: str
    registered_at: str
    questions_sha256: str
    study: Study
    corrections: list[dict[str, Any]] = []

    @classmethod
    def of(cls, study: Study, questions_sha256: str) -> "Registration":
        sha256 = fingerprint(_registered(study), questions_sha256)
        # The collection is shared; the folders of its author's machine are not.
        sources = [source.model_copy(update={"file": Path(source.file).name}) for source in study.questions]
        study = study.model_copy(update={"questions": sources})
        return cls(sha256=sha256, registered_at=now(), questions_sha256=questions_sha256, study=study)

    @classmethod
    def read(cls, collection: Path) -> "Registration | None":
        path = collection / FILE
        if not path.is_file():
            return None
        try:
            stored = cls.model_validate(json.loads(path.read_bytes()))
        except ValueError:
            raise DataError("the registration is damaged, or from a later version", path) from None
        if stored.sha256 != cls.of(stored.study, stored.questions_sha256).sha256:
            raise DataError("the registration was edited; restore the file", path)
        return stored

    def write(self, collection: Path) -> None:
        with written_aside(collection / FILE) as aside:
            aside.write_text(self.model_dump_json(indent=2) + "\n", "utf-8")
            flush(aside)

    def resumed_as(
        self, current: "Registration", settled: Set[str] | None, study_file: Path
    ) -> "Registration":
        """Returns the registration to resume under, or refuses if the study has changed.

        Only models outside `settled` may have changed. If `settled` is None, nothing may.
        """
        if current.sha256 == self.sha256:
            return self.model_copy(update={"study": current.study})
        changes = list(_differences(_registered(self.study), _registered(current.study)))
        if current.questions_sha256 != self.questions_sha256:
            changes.append(("questions",))
        names = list(dict.fromkeys(".".join(place) for place in changes))
        if settled is None or not all(self._is_correction(place, settled) for place in changes):
            raise UsageError(
                f"the study has changed since it was registered, in: {', '.join(names)}. "
                "Undo the change to resume, or collect into a new folder",
                study_file,
            )
        correction = {"changed": names, "earlier_sha256": self.sha256, "at": current.registered_at}
        return self.model_copy(
            update={
                "sha256": current.sha256,
                "study": current.study,
                "corrections": [*self.corrections, correction],
            }
        )

    def _is_correction(self, place: tuple[str, ...], settled: Set[str]) -> bool:
        if place[0] == "endpoints":
            return all(self.study.models[name].endpoint != place[1] for name in settled)
        return place[0] == "models" and len(place) > 2 and place[1] not in settled


def study_for(collection: Path, study_file: Path | None) -> Study:
    """The study in the file if one is given, else the one that the collection was registered with."""
    if study_file:
        return read_study(study_file)
    if registration := Registration.read(collection):
        return registration.study
    raise UsageError(
        "`collect` did not make this collection; name the endpoints with --study FILE", collection
    )


def _registered(study: Study) -> dict[str, Any]:
    return study.model_dump(mode="json", exclude=_UNREGISTERED)


def _differences(old: Any, new: Any, place: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in {**old, **new}:
            yield from _differences(old.get(name), new.get(name), (*place, name))
    elif old != new:
        yield place
