"""The short names by which one request and its reply speak of passages (t1), pictures (p1) and videos (v1)."""

from collections.abc import Sequence

from readreel.index.clip import Clip
from readreel.methods.tracked.joint.passages import Passage
from readreel.methods.tracked.joint.snapshots import Snapshot

Named = Passage | Snapshot | Clip


class Names:
    def __init__(self, clips: Sequence[Clip]) -> None:
        self.clips = clips
        self.things: dict[str, Named] = {f"v{number}": clip for number, clip in enumerate(clips, 1)}
        self._names = {id(clip): name for name, clip in self.things.items()}

    def of(self, thing: Named) -> str:
        """A passage or a picture gets its number when it is first mentioned."""
        if id(thing) not in self._names:
            letter = "t" if isinstance(thing, Passage) else "p"
            name = f"{letter}{1 + sum(name[0] == letter for name in self.things)}"
            self._names[id(thing)], self.things[name] = name, thing
        return self._names[id(thing)]

    def order(self, clip: Clip) -> int:
        return int(self.of(clip)[1:])
