"""Finds the task classes in which the search's plain rates cannot show that an error is within the limit."""

from panelaudit.types import Row
from panelaudit.warehouse.files import Connection, fetch_rows
from panelaudit.wording import label_caution

# The size of the average question's group, and the share of the labelled questions that are disputed.
_GROUPS_AND_TIES = """
    select avg(group_size), avg(is_disputed::integer) filter (where is_disputed or is_ranked)
    from (
        select *, if(group_id is null, 1, count(*) over (partition by group_id)) as group_size
        from questions where collection = ? and task_class = ?
    )
"""
# A few copies or ties among thousands of questions move no interval.
_NEGLIGIBLE_GROUP_SIZE, _NEGLIGIBLE_TIE_SHARE = 1.05, 0.005


def caution_about(connection: Connection, collection: str, task_class: str) -> str | None:
    """Says why this task class's error rates cannot be relied on, or returns None if they can."""
    task = [collection, task_class]

    def rows(table: str, condition: str = "true") -> list[Row]:
        query = f"from {table} where collection = ? and task_class = ? and {condition}"
        return fetch_rows(connection.execute(query, task))

    if misread := rows("reading_issues", "withholds_certificates"):
        return str(misread[0]["message"])
    if rows("agreement_verdict", "doubt = 'lenient' and votes = n_members limit 1"):
        return "A panel here is lenient, so a low error may only mean that bad items are rare."
    if rows("agreement_verdict", "doubt = 'uncorrelated' and votes = n_members limit 1"):
        return "A panel's scores here do not follow people's, so they may be near only by the tolerance."
    ((group_size, tie_share),) = connection.execute(_GROUPS_AND_TIES, task).fetchall()
    if group_size > _NEGLIGIBLE_GROUP_SIZE:
        return "The items come in groups, which these intervals do not allow for."
    if (tie_share or 0) > _NEGLIGIBLE_TIE_SHARE:
        return "People tie on some items, and leaving those out flatters these figures."
    return label_caution(rows("panel_summary"))
