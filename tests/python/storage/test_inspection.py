"""Checking a file that has arrived."""

import pytest

from tideline.files import inspect_files


@pytest.mark.parametrize(
    ("start", "is_refused"),
    [("{}\n{", True), ("{", False), ("[", False), ("\ufeff\r\n [", False), ("PAR1", False)],
)
def test_only_a_file_of_lines_has_a_longest_line(tmp_path, start, is_refused):
    (tmp_path / "a").write_text(start + "x" * 3_000_000)
    [found] = inspect_files([str(tmp_path / "a")], longest_line=2_000_000)
    assert (found["problem"] is not None) == is_refused
