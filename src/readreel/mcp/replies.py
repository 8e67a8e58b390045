"""Replies that fit in a model's context, however much text there is."""

import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from mcp.types import CallToolResult, ImageContent, TextContent

from readreel.words import printable

Row = TypeVar("Row")
Json = dict[str, Any]

PAGE = 16_000  # characters of rows: a larger page saves calls, and some clients cut a reply short
MOST_ROWS = 500
LONGEST_TEXT = 4000  # characters
MOST_WARNINGS, LONGEST_WARNING = 10, 300


def page(name: str, rows: Sequence[Row], present: Callable[[Row], Json], offset: int, limit: int) -> Json:
    """Up to `limit` rows, and at least one. `next_offset` is None on the last page."""
    shown, size = list[Json](), 0
    for row in rows[offset : offset + min(limit, MOST_ROWS)]:
        size += len(_compact(record := _bounded(present(row))))
        if shown and size > PAGE:
            break
        shown.append(record)
    following = offset + len(shown)
    return {name: shown, "total": len(rows), "next_offset": following if following < len(rows) else None}


def reply(record: Json, warnings: Sequence[str] = (), *pictures: ImageContent) -> CallToolResult:
    """As text too, since not every client shows a model the structured content."""
    shown = [printable(warning)[:LONGEST_WARNING] for warning in warnings[:MOST_WARNINGS]]
    more = [f"and {left} more warnings"] if (left := len(warnings) - len(shown)) else []
    text = _compact(_bounded(record) | ({"warnings": shown + more} if shown else {}))
    return CallToolResult(content=[*pictures, TextContent(type="text", text=text)], structured_content=json.loads(text))


def _bounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _bounded(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_bounded, value))
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        return value[: LONGEST_TEXT - 1] + "…"
    return round(value, 6) if isinstance(value, float) else value


def _compact(record: Json) -> str:
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()
