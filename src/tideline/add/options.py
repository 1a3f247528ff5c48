"""The arguments of `tideline add`. This imports nothing that is slow to load."""

import argparse

from tideline.reading import options as reading

HELP = "write the models that deliver a folder of dumps and keep their history"
DESCRIPTION = (
    "Reads every record of the files in $TIDELINE_DATA/NAME (by default, data/NAME), and writes"
    " models for them into the dbt project in this folder. Where there is none, it writes that too."
    " After dbt deps, dbt build delivers the table NAME, and the warehouse has NAME_changes and"
    " NAME_versions."
)
EPILOG = (
    "No file is ever overwritten. Run again, it writes what is missing and prints the fields that"
    " are not declared yet."
)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the folder of the files, and the table")
    parser.add_argument(
        "--key",
        metavar="A,B",
        help="the fields that tell records apart; without it, the unique ones are named",
    )
    reading.add_options(parser)
