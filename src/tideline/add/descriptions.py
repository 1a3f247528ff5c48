"""What the YAML says of each of a dump's models. It quotes no value, since a project is shared."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from tideline.dumps.declaration import SQL_TYPES, Dump, Field

YAML_WORDS = ("null", "true", "false", "yes", "no", "on", "off", "y", "n")


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    description: str


@dataclass(frozen=True)
class Page:
    description: str
    columns: list[Column] = field(default_factory=list)


@dataclass(frozen=True)
class Pages:
    """A method for each model, named as its macro is."""

    name: str
    folder: str
    dump: Dump

    def files(self) -> Page:
        return Page(f"One row per file that `{self.folder}/` has ever had, with its checksum.")

    def records(self) -> Page:
        return Page(
            f"One row per {self._grain} in the newest dump, typed and hashed. The model declares"
            " the key, the fields and how the files are written. A build refuses a day in which a"
            " key is missing or repeated, or a value does not fit its type.",
            [self._day, *self._fields(self.dump.fields), *self._ids, self._hash],
        )

    def days(self) -> Page:
        return Page("One row per accepted day, with the day that it is compared with.")

    def history(self) -> Page:
        return Page(
            f"One row per day and {self._grain}, for the days whose records are kept"
            f" (`keep_snapshots`), with the columns of `{self.dump.name}`.",
            [self._day, *self._key],
        )

    def change_log(self) -> Page:
        return Page(f"The comparison of each day with the one before, for `{self.name}_changes`.")

    def change_counts(self) -> Page:
        return Page("Each day's changes, counted by their kind and their fields. Kept for good.")

    def changes(self) -> Page:
        fields = "The fields that changed, sorted and joined by commas; null unless updated."
        return Page(
            f"One row per day and {self._grain} that changed since the day before, for the newest"
            " days (`keep_changes`). On the first day every record is inserted.",
            [self._day, *self._key, self._change, self._own("changed_fields", "string", fields)],
        )

    def snapshots(self) -> Page:
        return Page("One row per day, with how many records it has, gained, changed and lost.")

    def field_changes(self) -> Page:
        return Page("One row per day and field, with the number of records in which it changed.")

    def changed_values(self) -> Page:
        return Page(
            f"One row per day, {self._grain} and field that changed. It has the values while the"
            " records of both days are kept.",
            [
                self._day,
                *self._key,
                self._change,
                self._own("field", "string", "The name of the field."),
                self._own("old_value", "string", "Its value on the day before, as text."),
                self._own("new_value", "string", "Its value on this day, as text."),
            ],
        )

    def versions(self) -> Page:
        return Page(
            f"One row per version of each {self._grain}, with the fields of `{self.dump.name}`. It"
            " is kept for good, through `--full-refresh` too.",
            [
                *self._key,
                self._own("valid_from", "date", "The first day that had this version."),
                self._own("valid_to", "date", "The first day that did not, or null if none has."),
            ],
        )

    def child(self, one: Field, member: str | None) -> Page:
        members = {member: one.type[0]} if member else one.type[0]  # type: ignore[index]
        return Page(
            f"One row per member of each distinct list `{one.name}`. Join it to `{self.name}` on"
            f" `{one.compared}`.",
            [
                Column(one.compared, "bigint", "The list's id, which is a hash of its members."),
                Column(one.position_column(), "integer", "The member's place in the sorted list."),
                *(
                    Column(
                        name,
                        SQL_TYPES.get(type, type) if isinstance(type, str) else "string",
                        "The member." if member else f"The member's field `{name}`.",
                    )
                    for name, type in members.items()  # type: ignore[union-attr]
                ),
            ],
        )

    def delivered(self) -> Page:
        return Page(
            f"One row per {self._grain}, with the fields of `{self.dump.name}`. Its hook makes the"
            f" table `{self.name}` in `TIDELINE_SERVING_URL` equal to it, by its changes.",
            [*self._key, *self._ids, self._hash],
        )

    @property
    def _sorted_key(self) -> list[Field]:
        return sorted(self.dump.key, key=lambda one: one.key_position or 0)

    @property
    def _grain(self) -> str:
        names = [f"`{one.column}`" for one in self._sorted_key]
        return f"({', '.join(names)})" if names[1:] else names[0]

    @property
    def _key(self) -> list[Column]:
        return list(self._fields(self._sorted_key))

    @property
    def _ids(self) -> list[Column]:
        return [
            Column(
                one.compared, "bigint", f"The id of its list `{one.name}`; null if that is empty."
            )
            for one in self.dump.lists
        ]

    @property
    def _day(self) -> Column:
        return self._own("snapshot_date", "date", "The dump's date.")

    @property
    def _hash(self) -> Column:
        return self._own("record_hash", "bigint", "A hash of the fields outside the key.")

    @property
    def _change(self) -> Column:
        return self._own("change", "string", "One of `inserted`, `updated` and `removed`.")

    def _own(self, name: str, type: str, description: str) -> Column:
        return Column(self.dump.own[name], type, description)

    def _fields(self, fields: Iterable[Field]) -> Iterator[Column]:
        role = "part of the key" if self.dump.key[1:] else "the key"
        for one in fields:
            more = f", which is {role}" * one.is_key + ", sorted, as JSON" * one.is_list
            more += ", in UTC" * (one.type == "timestamp")
            what = "list" if one.is_list else "field"
            yield Column(one.column, one.sql_type, f"The {what} `{one.name}`{more}.")


def as_yaml(pages: Mapping[str, Page]) -> str:
    models = []
    for name, page in pages.items():
        lines = [f"  - name: {_scalar(name)}", *_description(page.description, " " * 4)]
        lines += ["    columns:"] * bool(page.columns)
        for column in page.columns:
            lines += [f"      - name: {_scalar(column.name)}"]
            lines += ["        quote: true"] * (not re.fullmatch(r"[a-z_][a-z0-9_]*", column.name))
            lines += [
                f"        data_type: {column.type}",
                *_description(column.description, " " * 8),
            ]
        models.append("\n".join(lines) + "\n")
    return "models:\n" + "\n".join(models)


def _description(text: str, indent: str) -> list[str]:
    line = f"{indent}description: {_scalar(text)}"
    if len(line) <= 100 or not text.isprintable() or "{" in text or "  " in text:
        return [line]
    lines = textwrap.wrap(text, 98 - len(indent), break_long_words=False, break_on_hyphens=False)
    return [f"{indent}description: >", *(f"{indent}  {one}" for one in lines)]


def _scalar(text: str) -> str:
    """dbt reads the YAML, and then renders each text in it as Jinja."""
    if re.fullmatch(r"[A-Za-z_]([\w ,.;'`()/-]*[\w.`)])?", text) and text.lower() not in YAML_WORDS:
        return text
    text = re.sub(r"\{[{%#]", lambda mark: f"{{{{ '{mark[0]}' }}}}", text)
    return json.dumps(text, ensure_ascii=not text.isprintable())
