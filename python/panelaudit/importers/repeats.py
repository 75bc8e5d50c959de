"""The names of a judge's runs, where it was asked about the same items several times."""

import re
from collections import defaultdict
from collections.abc import Iterable

ALL = "all"

_RUN = re.compile(r"(.*\S)#(\d+)")  # With a space, as in `gpt #2`, it names a second judge and not a run.
_RUN_IN_WORDS = re.compile(
    r"(.+?)[ _.:/(-]+(?:run|repeat|rep|trial|epoch|attempt|seed)[ _#-]?(\d+)\)?", re.IGNORECASE
)


def run_name(judge: str, run: int) -> str:
    return f"{judge}#{run}"


def judge_of(model: str) -> str:
    """The judge whose run this is, or else the model itself."""
    return found[1] if (found := _RUN.fullmatch(model)) else model


def runs_by_judge(models: Iterable[str]) -> dict[str, list[str]]:
    """The models that `run_name` named, in the order of their runs."""
    runs = defaultdict(list)
    for found in sorted(filter(None, map(_RUN.fullmatch, models)), key=lambda found: int(found[2])):
        runs[found[1]].append(found[0])
    return dict(runs)


def runs_among(names: Iterable[str]) -> dict[str, str]:
    """Renames columns such as `gpt4_run1` and `gpt4_run2` as runs, mapping each old name to the new one."""
    by_judge = defaultdict(list)
    for found in filter(None, map(_RUN_IN_WORDS.fullmatch, names)):
        by_judge[found[1]].append((int(found[2]), found[0]))
    return {
        name: run_name(judge, run)
        for judge, own in by_judge.items()
        for run, (_, name) in enumerate(sorted(own), 1)
        if len(own) > 1
    }
