"""Imports a log's graders as the judges. Each judged output is an item, and its author is its system."""

from collections import Counter
from collections.abc import Sequence, Sized
from dataclasses import replace

from panelaudit.errors import Hint
from panelaudit.importers.records import Question, digest, tidy
from panelaudit.importers.repeats import run_name
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally

VERDICTS = {"C": "correct", "I": "incorrect", "P": "partial", "N": "incorrect"}


def judged_item(
    asked: Question, system: str, output: str, criterion: str, part: str = "", reference: str = ""
) -> Question:
    """Makes the item that the graders judged, from what the system was `asked` and its output.

    `part` names the criterion if there are several. The reference is by default the gold of `asked`.
    """
    parts = {"Task": asked.text, "Output": output, "Criterion": criterion}
    task = "/".join(filter(None, (asked.task, part)))
    return Question(
        f"{system}/{asked.id}",
        task,
        "\n\n".join(f"{name}: {text}" for name, text in parts.items() if text),
        task_class=task,
        category=asked.category,
        group_id=(asked.record or digest(tidy(asked.text)))[:12],
        system=system,
        line=asked.line,
        output=output,
        reference=reference or "\n".join(asked.gold),
    )


def in_epoch(asked: Question, epoch: int, settings: Settings) -> Question:
    """Gives a question a new id in each later epoch if all are taken, since each epoch has its own output."""
    return replace(asked, id=run_name(asked.id, epoch)) if settings.takes_all_epochs and epoch > 1 else asked


def distinct_names(names: Sequence[tuple[str, str]]) -> list[str]:
    """Makes a unique name from each (model, scorer) pair, since a model that judges twice is two judges."""
    n_scorers = Counter(model for model, _ in set(names))
    full = [f"{model} [{scorer}]" if n_scorers[model] > 1 else model for model, scorer in names]
    seats = [full[: at + 1].count(name) for at, name in enumerate(full)]
    return [name if seat == 1 else f"{name} #{seat}" for name, seat in zip(full, seats, strict=True)]


def tell_of_judges(judges: Sized, tally: Tally) -> None:
    if len(judges) > 1:
        tally.note(
            f"the single votes of {len(judges)} graders are in the log, and are not imported",
            0,
            Hint("to import them in place of the models that they judged", judges=True),
        )


def tell_of_edit(tally: Tally) -> None:
    """Counts an output whose score a person changed, and says why that is not taken as a label.

    People edit a score where they disagree with it. Edits of a judge that was outvoted would all side with
    the panel, and would make it look flawless. No weighting can undo a choice made by the label itself.
    """
    tally.warn(
        "where a person edited a score, the judge's own vote was taken. Edits are no random sample, "
        "so they are left out",
        1,
        Hint("to add labels", questions="FILE"),
    )
