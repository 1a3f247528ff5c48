"""What an operator chooses for one run. Each setting `name` is the variable `TIDELINE_NAME`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from tideline.delivery.urls import without_password
from tideline.errors import TidelineError

MAX_WRITERS = 4
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
DURATION_PART = r"(\d+(?:\.\d+)?) *([smhd]) *"


def duration(text: str) -> float:
    if text != "0" and not re.fullmatch(f"(?:{DURATION_PART})+", text.lower()):
        raise ValueError("a duration such as 90s, 20m or 5h30m")
    return sum(float(n) * SECONDS[unit] for n, unit in re.findall(DURATION_PART, text.lower()))


def _switch(text: str) -> bool:
    if text.lower() not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ValueError("1 or 0")
    return text.lower() in ("1", "true", "yes", "on")


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


def _urls(text: str) -> tuple[str, ...]:
    return tuple(re.split(r"[\s,]+(?=\w+://)", text))


def _writers(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MAX_WRITERS:
        raise ValueError(f"a number from 1 to {MAX_WRITERS}")
    return int(text)


def _setting(default: Any, parse: Callable[[str], Any]) -> Any:
    return field(default=default, metadata={"parse": parse}, repr=parse is not _urls)


@dataclass(frozen=True)
class Settings:
    """Durations are in seconds; a spread or budget of 0 means none."""

    spread: float = _setting(0.0, duration)
    budget: float = _setting(0.0, duration)
    dry_run: bool = _setting(False, _switch)
    verify: bool = _setting(False, _switch)
    allow_removal: tuple[str, ...] = _setting((), _names)
    allow_cascade: tuple[str, ...] = _setting((), _names)
    allow_older: tuple[str, ...] = _setting((), _names)
    replica_urls: tuple[str, ...] = _setting((), _urls)
    max_lag: float = _setting(5.0, duration)
    writers: int = _setting(2, _writers)
    grace: float = _setting(1.0, duration)
    patience: float = _setting(300.0, duration)

    def deadline(self, started: float) -> float | None:
        return started + self.budget if self.budget else None

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> Settings:
        chosen = {}
        for setting in fields(cls):
            variable = f"TIDELINE_{setting.name.upper()}"
            if text := environment.get(variable, "").strip():
                try:
                    chosen[setting.name] = setting.metadata["parse"](text)
                except ValueError as error:
                    shown = without_password(text)
                    raise TidelineError(f"{variable} is {shown!r}, but must be {error}.") from None
        return cls(**chosen)
