"""Says whether a new import still holds the item that a label was given to."""

from panelaudit.collection.items import OUTPUTS, Item

_OF_SYSTEM = ("system", *OUTPUTS)


def difference(earlier: Item, now: Item) -> str | None:
    """Why the two may not be the same item, or None if they are."""
    has_other_options = earlier.options != now.options and any(
        item.options and item.has_own_options for item in (earlier, now)
    )
    # We advise appending the questions' texts to a sheet that has none, so the next sheet may lack them.
    lost = _lost(earlier, now) - ({"question"} - now.content.keys())
    has_text = earlier.has_text and now.has_text
    is_another_row = bool(earlier.row_name and now.row_name) and earlier.row_name != now.row_name
    if has_other_options or lost or (is_another_row and not has_text):
        return "the item has changed"
    # Apart from a text, only the verdicts can show that the same output was judged. Judges may have been
    # added or removed, so one set of verdicts need only contain the other.
    reread = {model: said for model, said in now.replies.items() if earlier.verdicts.get(model) == said}
    fewer, more = sorted((earlier.verdicts, now.verdicts | reread), key=len)
    if fewer == more or (fewer and fewer.items() <= more.items()):
        return None
    # An import may also have taken the judged output for an answer, and its system for the one who answers.
    mistaken = {*earlier.verdicts, *(answer for answer, _ in earlier.verdicts.values() if answer)}
    gained = {
        name for name in _lost(now, earlier) if name not in _OF_SYSTEM or now.content[name] not in mistaken
    }
    if gained or _lost(earlier, now):
        return "the item has changed"
    return None if has_text else "its verdicts have changed, and it has no text to tell by"


def _lost(item: Item, other: Item) -> set[str]:
    """Returns the names of the item's content that `other` lacks, however each import read the columns."""
    cells = other.cells()

    def is_found(name: str, text: str) -> bool:
        known_as = name if name in cells else item.columns.get(name, name)
        return known_as in cells and cells[known_as] in (text, None)

    return {name for name, text in item.content.items() if not is_found(name, text)}
