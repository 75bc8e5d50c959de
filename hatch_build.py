"""Puts the dbt project and the demo inside the wheel. An editable install gets no copy to go stale."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PARTS = (
    "dbt_project.yml",
    "profiles.yml",
    "models",
    "macros",
    "seeds",
    "analyses",
    "tests/dbt",
    "examples/demo",
)


class IncludeDbtProject(BuildHookInterface):
    def initialize(self, version, build_data):
        if version != "editable":
            for part in (part for part in PARTS if Path(self.root, part).exists()):
                build_data["force_include"][str(Path(self.root, part))] = f"panelaudit/dbt_project/{part}"
