"""The names, labels and notes of zones and studies, and searching by them."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Query
from pydantic import Field
from sqlalchemy import ColumnElement, SQLColumnExpression, func, or_

from pqzone_server.kit.schema import PRINTABLE, Input, Label, Labels, Note
from pqzone_server.kit.tables import Described, ZoneRow


class Description(Input):
    """Only the fields that are sent are changed. Null clears one."""

    name: Label | None = Field(None, description="What to call it in lists.")
    labels: Labels | None = Field(None, examples=[["customers", "nsec3"]])
    note: Note | None = None

    def apply_to(self, row: Described) -> None:
        for field, value in self.model_dump(exclude_unset=True).items():
            setattr(row, field, value or ([] if field == "labels" else None))


@dataclass(frozen=True)
class Search:
    q: Annotated[
        str,
        Query(
            max_length=200,
            pattern=PRINTABLE,
            description="Words to find in the name, origin, labels or note, in either case.",
        ),
    ] = ""
    label: Annotated[Labels | None, Query(description="Only those with all these labels.")] = None

    def conditions(self, *tables: type[Described]) -> list[ColumnElement[bool]]:
        """For a query that has these tables, of which the zones must be one."""
        texts: list[SQLColumnExpression[Any]] = [ZoneRow.origin, ZoneRow.found_origin]
        for table in tables:
            texts += [table.name, table.note, func.array_to_string(table.labels, " ")]
        has_words = [
            or_(*(text.icontains(word, autoescape=True) for text in texts))
            for word in self.q.split()
        ]
        has_labels = [
            or_(*(func.array_position(table.labels, label).is_not(None) for table in tables))
            for label in self.label or ()
        ]
        return has_words + has_labels


Searching = Annotated[Search, Depends()]
EVERYTHING = Search()
