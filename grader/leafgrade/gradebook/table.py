"""Keeps records in a table whose columns are named like their fields."""

import sqlite3
from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict

T = TypeVar("T")
Record = msgspec.Struct | dict[str, Any]


class SqlTable:
    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._connection, self._name = connection, name
        columns = connection.execute(f"PRAGMA table_info({name})").fetchall()
        self._columns = [column[1] for column in columns]
        self._json = [column[1] for column in columns if column[2].startswith("JSON")]
        self._insert = f"INSERT OR REPLACE INTO {name} VALUES ({','.join('?' * len(columns))})"

    def fields(self, after: int = 0) -> list[dict[str, Any]]:
        query = f"SELECT * FROM {self._name} WHERE rowid > ? ORDER BY rowid"
        rows = self._connection.execute(query, (after,))
        records = [dict(zip(self._columns, row)) for row in rows]
        for record in records:
            for column in self._json:
                if isinstance(record[column], str):
                    record[column] = msgspec.json.decode(record[column])
        return records

    def read(self, kind: type[T], after: int = 0) -> list[T]:
        return [as_record(fields, kind) for fields in self.fields(after)]

    def put(self, record: Record, **more: object) -> None:
        self._connection.execute(self._insert, self._row(record, more))

    def make_equal_to(self, records: Iterable[Record]) -> None:
        """Writes only the rows that differ."""
        rows = self._connection.execute(f"SELECT rowid, * FROM {self._name}")
        stored = {row[1:]: row[0] for row in rows}
        wanted = dict.fromkeys(self._row(record, {}) for record in records)
        gone = [(rowid,) for row, rowid in stored.items() if row not in wanted]
        self._connection.executemany(f"DELETE FROM {self._name} WHERE rowid = ?", gone)
        self._connection.executemany(self._insert, [row for row in wanted if row not in stored])

    def _row(self, record: Record, more: dict[str, object]) -> tuple[object, ...]:
        fields = (record if isinstance(record, dict) else asdict(record)) | more
        for column in self._json:
            if fields[column] is not None:
                fields[column] = msgspec.json.encode(fields[column]).decode()
        return tuple(msgspec.to_builtins([fields[column] for column in self._columns]))


def as_record(fields: dict[str, Any], kind: type[T]) -> T:
    return msgspec.convert(fields, kind, strict=False)  # SQLite has 0 and 1 for False and True
