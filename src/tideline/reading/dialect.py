"""What a file's numbers and times mean, where their spelling alone does not say."""

import json
from dataclasses import asdict, dataclass
from typing import Self


@dataclass(frozen=True)
class Dialect:
    """None stands for a question that nothing has raised or settled."""

    decimal: str | None = None
    date_format: str | None = None
    timezone: str | None = None

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str | None) -> Self:
        return cls(**json.loads(text or "{}"))

    @property
    def key(self) -> str:
        """Differs between two dialects that give one line of JSON different values."""
        times = (self.date_format, self.timezone)
        return json.dumps(times) if any(times) else ""
