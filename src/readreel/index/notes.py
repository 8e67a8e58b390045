"""Results that were worked out from a scan, kept beside it so that a long job resumes where it stopped."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from readreel.errors import StorageError
from readreel.index.store import Store


@dataclass(frozen=True)
class Notes:
    """They go when the scan does. Without a store, nothing is kept."""

    store: Store | None = None

    def once(self, key: object, work: Callable[[], Any]) -> Any:
        """`key` holds all that decides the result. Both must fit JSON."""
        name = f"note {hashlib.sha256(json.dumps(key).encode()).hexdigest()[:32]}"
        if self.store and (text := self.store.get(name)) is not None:
            return json.loads(text)
        result = work()
        if self.store:
            with suppress(StorageError):  # a read-only index only costs time
                self.store.put({name: json.dumps(result)})
        return result
