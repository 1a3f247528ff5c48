import pytest

from tideline.cli import main


@pytest.mark.parametrize(
    ("arguments", "meant"), [("synk", "'sync'"), ("sync a.csv sqlite:b --dry-rnu", "--dry-run")]
)
def test_a_mistyped_command_or_option_gets_a_suggestion(arguments, meant, capsys):
    assert main(arguments.split()) == 2
    assert f"maybe you meant {meant}?" in capsys.readouterr().err
