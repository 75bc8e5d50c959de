"""The queries that list a warehouse's tables, and one table's columns."""

from panelaudit.errors import UsageError
from panelaudit.warehouse.files import sql_text
from panelaudit.warehouse.queries import no_such_table
from panelaudit.warehouse.reader import Warehouse

_FIRST_TABLES = ("task_summary", "item_decisions", "judgments", "system_scores", "judge_quality")
_HERE = "not internal and database_name = current_database() and schema_name = 'main'"
_DESCRIPTION = r"trim(regexp_replace(coalesce(comment, ''), '\s+', ' ', 'g')) as description"


def listing_query(warehouse: Warehouse, asked: str | None) -> str | None:
    """The tables if nothing is asked, a table's columns if a bare name is, and None for anything else."""
    if asked is None:
        return (
            f"from (select table_name as name, {_DESCRIPTION} from duckdb_tables() where {_HERE}"
            f" union select view_name, {_DESCRIPTION} from duckdb_views() where {_HERE}"
            f" union select function_name || '(' || coalesce(array_to_string(parameters, ', '), '') || ')',"
            " coalesce(comment, 'A table macro, to select from like a table.')"
            f" from duckdb_functions() where {_HERE}"
            " and (function_type = 'table_macro' or comment is not null)"
            f") order by list_position({list(_FIRST_TABLES)}, name) nulls last, name"
        )
    name = asked.strip().lower()
    if not name.isidentifier():
        return None
    if name not in map(str.lower, warehouse.tables):
        raise UsageError(no_such_table(name, list(warehouse.tables)))
    return (
        f"select column_name as name, lower(data_type) as type, {_DESCRIPTION} from duckdb_columns()"
        f" where {_HERE} and lower(table_name) = {sql_text(name)} order by column_index"
    )
