import argparse
import json

import pytest

from tideline.add.command import add
from tideline.add.options import add_options
from tideline.add.project import Project


class Folder:
    """A folder in which a user runs `tideline add`, with its files under data/."""

    def __init__(self, path):
        self.path = path

    def write(self, name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def add(self, *arguments, **environment):
        """What it prints, on one line."""
        parser = argparse.ArgumentParser()
        add_options(parser)
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.path)
            for name in ("TIDELINE_DATA", "DBT_PROFILES_DIR", "DBT_ENGINE_PROFILES_DIR"):
                patch.delenv(name, raising=False)
            for name, value in {"HOME": str(self.path / "home"), **environment}.items():
                patch.setenv(name, value)
            return " ".join(add(parser.parse_args(arguments)).split())

    def declared(self, name):
        """The arguments of `newest_dump`."""
        [call] = Project(self.path).calls_in(f"stg_{name}__records")
        return call.named

    def files(self):
        """All but the data."""
        paths = (path for path in self.path.rglob("*") if path.is_file())
        names = {path.relative_to(self.path).as_posix(): path for path in paths}
        return {name: path.read_text() for name, path in names.items() if name[:5] != "data/"}


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)
