"""Writes tables.md from the descriptions in the dbt YAML. Run it with `make docs`."""

from pathlib import Path

from panelaudit.rules.nodes import Node, project_nodes

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "reference" / "tables.md"
SUBJECTS = {
    "gate": "Inputs",
    "coding": "Answers",
    "difficulty": "Difficulty",
    "lift": "Hard questions",
    "consensus": "Fixed options",
    "correlation": "Dependence",
    "conformity": "Seeing others' answers",
    "judges": "Judges and raters",
    "systems": "Judged systems",
    "audit": "Verdicts",
}
OPENING = """# Tables

These tables and macros, in the schema `main`, are the public contract: later versions may add to them, but
keep every name. Other schemas may change. [methods.md](methods.md) explains the figures. `make docs` writes
this page from the dbt YAML; the same descriptions are stored in the warehouse as comments.
"""


def page() -> str:
    nodes = project_nodes().values()
    parts = [OPENING]
    for folder, subject in SUBJECTS.items():
        parts.append(f"## {subject}\n")
        parts += [
            section(node) for node in nodes if node.path.parent.name == folder and node.schema == "main"
        ]
    functions = [node.config["meta"].get("functions", {}) for node in nodes]
    rows = [f"| `{call}` | {meaning} |\n" for each in functions for call, meaning in each.items()]
    parts.append("## Functions\n\n| call | gives |\n| --- | --- |\n" + "".join(rows))
    return "\n".join(parts)


def section(model: Node) -> str:
    lines = [f"### {model.name}", "", " ".join(model.description.split()), ""]
    if key := model.config["meta"].get("key"):
        lines += ["Key: " + ", ".join(f"`{name}`" for name in key) + ".", ""]
    if model.columns:
        lines += ["| column | type | meaning |", "| --- | --- | --- |"]
        for name, column in model.columns.items():
            lines.append(f"| `{name}` | {column['data_type']} | {' '.join(column['description'].split())} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
