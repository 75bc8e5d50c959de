"""Writes tables.md from the descriptions in the dbt YAML. Run it with `make docs`."""

import re
from pathlib import Path
from typing import Any

import yaml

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
    blocks = (ROOT / "models" / "columns.md").read_text(encoding="utf-8")
    shared = dict(re.findall(r"{% docs (\w+) %}\n(.*?)\n{% enddocs %}", blocks, re.DOTALL))
    parts = [OPENING]
    for folder, subject in SUBJECTS.items():
        parts.append(f"## {subject}\n")
        for path in sorted((ROOT / "models" / folder).glob("*.yml")):
            models = yaml.safe_load(path.read_text(encoding="utf-8")).get("models", [])
            parts += [section(model, shared) for model in models if not model["name"].startswith("int_")]
    stored = yaml.safe_load(
        (ROOT / "models" / "functions" / "_panel_audit__functions.yml").read_text(encoding="utf-8")
    )
    functions = [model["config"]["meta"]["functions"] for model in stored["models"] if "config" in model]
    rows = [f"| `{call}` | {meaning} |\n" for each in functions for call, meaning in each.items()]
    parts.append("## Functions\n\n| call | gives |\n| --- | --- |\n" + "".join(rows))
    return "\n".join(parts)


def section(model: dict[str, Any], shared: dict[str, str]) -> str:
    lines = [f"### {model['name']}", "", " ".join(model["description"].split()), ""]
    if key := model.get("config", {}).get("meta", {}).get("key"):
        lines += ["Key: " + ", ".join(f"`{name}`" for name in key) + ".", ""]
    if "columns" in model:
        lines += ["| column | type | meaning |", "| --- | --- | --- |"]
        for column in model["columns"]:
            meaning = re.sub(r"{{ doc\('(\w+)'\) }}", lambda named: shared[named[1]], column["description"])
            lines.append(f"| `{column['name']}` | {column['data_type']} | {' '.join(meaning.split())} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
