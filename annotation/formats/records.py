"""What every reader yields and every writer takes."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

MAX_FACT_LENGTH = 100_000
PASSWORD_PROTECTED = "the file is password-protected; save a copy without the password"


class PenaltyKind(StrEnum):
    EXEMPTION = "exemption"
    FINE = "fine"
    CONTROL = "control"
    DETENTION = "detention"
    IMPRISONMENT = "imprisonment"
    LIFE = "life"
    SUSPENDED_DEATH = "suspended_death"
    DEATH = "death"


class Span(NamedTuple):
    """Evidence of one element, in code points, end exclusive."""

    element: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Labels:
    """A court's or an analyst's answer. Empty or None means "not labelled"."""

    charges: tuple[str, ...] = ()
    articles: tuple[str, ...] = ()
    months: int | None = None  # -1 for life, -2 for death
    penalty_kind: PenaltyKind | None = None
    suspension_months: int | None = None
    fine: int | None = None  # yuan
    not_guilty: bool = False
    evidence: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class CaseRecord:
    fact: str
    defendant: str | None = None
    labels: Labels = field(default_factory=Labels)
    criminals: tuple[str, ...] = ()  # everyone the source names, when that is not just the defendant
    case_number: str = ""
    court: str = ""
    decided_on: str = ""  # ISO date
    document: str = ""  # the whole judgment, for reading only
    note: str = ""  # why labels are missing, where a reader could not be sure
    file: str = field(default="", compare=False)
    line: int | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Refusal:
    """A record, or a whole file when `line` is None, that could not be read."""

    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.file}: {self.cause}" if self.line is None else f"{self.file}, line {self.line}: {self.cause}"
