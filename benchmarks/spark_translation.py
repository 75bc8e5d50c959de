"""Lists the SQL models that sqlglot translates to Spark SQL, and what stands in the way of the others.

Usage: dbt build && python benchmarks/spark_translation.py

It checks the translation only: nothing is run on Spark.
"""

from collections import defaultdict

import sqlglot
from sqlglot import exp

from panelaudit.project import PROJECT_DIR


def obstacles(sql: str) -> set[str]:
    try:
        tree = sqlglot.parse_one(sql, read="duckdb")
    except sqlglot.ParseError:
        return {"syntax that sqlglot cannot read"}
    # sqlglot passes these through as they are, without a warning.
    found = {f"{call.name.lower()}()" for call in tree.find_all(exp.Anonymous)}
    if any(star.args.get("replace") or star.args.get("rename") for star in tree.find_all(exp.Star)):
        found.add("* replace")
    if any(union.args.get("by_name") for union in tree.find_all(exp.Union)):
        found.add("union by name")
    if any(column.name == "rowid" for column in tree.find_all(exp.Column)):
        found.add("rowid")
    try:
        tree.sql("spark", unsupported_level=sqlglot.ErrorLevel.RAISE)
    except sqlglot.UnsupportedError as error:
        found.add(str(error).splitlines()[0])
    return found


if __name__ == "__main__":
    models = sorted((PROJECT_DIR / "target" / "compiled" / "panel_audit" / "models").glob("*/*.sql"))
    models_by_obstacle = defaultdict(list)
    for path in models:
        for obstacle in obstacles(path.read_text(encoding="utf-8")) or {"nothing"}:
            models_by_obstacle[obstacle].append(path.stem)
    print(f"{len(models)} SQL models, by what stands in the way")
    for obstacle, names in sorted(models_by_obstacle.items(), key=lambda item: -len(item[1])):
        print(f"{obstacle} ({len(names)}): {', '.join(names)}")
