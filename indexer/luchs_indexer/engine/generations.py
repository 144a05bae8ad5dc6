"""Each generation is an index of its own, never changed once written. Aliases say which is the current one."""

import re
import secrets
from typing import Any, NamedTuple

from luchs_corpus.errors import StoreError
from luchs_indexer import failures
from luchs_indexer.engine.connection import Connection


class Head(NamedTuple):
    """Generations count from 1, and 0 means none."""

    current: int
    previous: int
    published: dict[int, str]
    """The index of each generation that is still kept. The highest always is, so no number is used twice."""
    unfinished: list[str]


class Generations:
    def __init__(self, connection: Connection) -> None:
        self._request = connection.request
        self._place = connection.address.shown
        self._name = name = connection.address.name
        self._previous, self._published = f"{name}.previous", f"{name}.published"
        self._pattern = re.compile(rf"{name}\.(\d+)\.[0-9a-f]{{8}}")

    def new_index_name(self, generation: int) -> str:
        """With a random part, so that two publishers never write to one index."""
        return f"{self._name}.{generation}.{secrets.token_hex(4)}"

    def head(self) -> Head:
        indexes = self._request("GET", f"/{self._name},{self._name}.*/_alias", ignore_unavailable="true")
        numbers, published, unfinished = dict[str, int](), {}, []
        for index, details in indexes.items():
            aliases = details.get("aliases", {}) if isinstance(details, dict) else {}
            if ours := self._pattern.fullmatch(index):
                numbers |= dict.fromkeys(aliases, int(ours[1]))
                if self._published in aliases:
                    published[int(ours[1])] = index
                else:
                    unfinished.append(index)
            elif self._name in (index, *aliases):
                raise StoreError(f"{self._place} holds something other than a list index. Choose another name.")
        return Head(numbers.get(self._name, 0), numbers.get(self._previous, 0), published, unfinished)

    def published_head(self) -> Head:
        head = self.head()
        if not head.current:
            raise failures.no_index(self._place)
        return head

    def switch(self, head: Head, index: str, *, keep_previous: bool) -> None:
        """Make `index` the current generation in one step, unless `head` is out of date."""
        actions = [
            _action("remove", head.published[number], alias, must_exist=True)
            for number, alias in ((head.current, self._name), (head.previous, self._previous))
            if number
        ]
        # An alias cannot have two write indexes, so the engine refuses the whole call if another publisher came first.
        actions += [_action("add", index, self._name, is_write_index=True), _action("add", index, self._published)]
        if keep_previous and head.current:
            actions.append(_action("add", head.published[head.current], self._previous))
        answer = self._request("POST", "/_aliases", {"actions": actions}, tolerated={400, 404, 500})
        if not answer or answer.get("errors") or not answer["acknowledged"]:
            now = self.head()  # A first attempt may have succeeded unheard.
            if now.published.get(now.current) != index:
                raise StoreError(
                    f"{self._place} refused to publish, most likely because another publisher came first. "
                    "Nothing was changed. Run the command again."
                )

    def delete(self, index: str) -> None:
        self._request("DELETE", f"/{index}", tolerated={404})

    def retire(self, kept: int) -> None:
        """Delete all but the newest `kept` generations, the current one and the previous one."""
        head = self.head()
        for number in set(sorted(head.published)[:-kept]) - {head.current, head.previous}:
            self.delete(head.published[number])


def _action(verb: str, index: str, alias: str, **options: bool) -> dict[str, Any]:
    return {verb: {"index": index, "alias": alias, **options}}
