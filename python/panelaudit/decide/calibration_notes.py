"""What `calibrate` tells the user about the items that it learns from."""

from collections import Counter
from collections.abc import Iterator, Sequence

from panelaudit.decide.ballots import Ballot
from panelaudit.decide.drift import moved_votes
from panelaudit.decide.examples import Labelled
from panelaudit.types import RowView
from panelaudit.wording import listed, plural

_FEW_GROUPS = 30


def on_counts(ballots: Sequence[Ballot], counted: Sequence[RowView]) -> Iterator[str]:
    """`counted` holds the row of `int_router_labels` for each ballot that the calibration uses."""
    n_incomplete = sum(ballot.votes is None for ballot in ballots)
    n_struck_out = len(ballots) - n_incomplete - len(counted)
    n_disputed = sum(row["is_disputed"] for row in counted)
    n_unlabelled = sum(row["outcome"] is None for row in counted)
    n_ungraded = sum(row["is_ungraded"] for row in counted)
    counts = {
        "Items left out because a judge has no readable answer": n_incomplete,
        "Items left out because a review struck out their label": n_struck_out,
        "Items on which people tie or could not tell, each half an error or more": n_disputed,
        "Items without a label, which only weigh the labelled ones": n_unlabelled,
        "Agreed answers counted as wrong until they get a grade (`panel-audit grade`)": n_ungraded,
    }
    yield from (f"{what}: {n:,}." for what, n in counts.items() if n)
    if any(row["keeps_first_gold"] for row in counted):
        yield "Only chosen labels were reviewed, so an answer must be right under both labels to count."


def on_ignored_categories(names: Sequence[str]) -> Iterator[str]:
    if names:
        yield (
            f"Warning: an audit sends {listed(map(repr, names))} to a person, but with --no-category a policy"
            " cannot. Its bound may then fail if those categories become more common."
        )


def on_labels(labelled: Labelled) -> Iterator[str]:
    own, rest = (
        Counter(each.ballot.votes or 0 for each in part) for part in (labelled.examples, labelled.unlabelled)
    )
    if moved := moved_votes(own, rest):
        yield f"The unlabelled items are unlike the labelled ones ({moved}), so the labels are weighted."
    if labelled.lenient_votes > 1:
        yield f"With {labelled.lenient_votes} votes or fewer the panel is lenient, so none is accepted."
    groups, labelled_groups = (
        {each.group_id or (None, each.ballot.case.question_id) for each in part}
        for part in (labelled.everything, labelled.examples)
    )
    if len(labelled_groups) < min(_FEW_GROUPS, len(labelled.examples), len(groups)):
        yield (
            f"The labels come from only {plural(len(labelled_groups), 'group')}. Errors may gather in others,"
            f" so a policy needs labels in {min(_FEW_GROUPS, len(groups))}."
        )
