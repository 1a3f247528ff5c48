"""Puts the dbt project into the wheel, so that its files exist once in the repository."""

import sys
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ProjectFiles(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":
            return
        root = Path(self.root)
        sys.path.insert(0, str(root / "src"))
        from tideline.release import project_files

        for name, path in project_files(root).items():
            build_data["force_include"][str(path)] = f"tideline/project/{name}"
