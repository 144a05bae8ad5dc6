"""A folder of documents, each of which is the text of the row with its name as id."""

from collections import defaultdict
from pathlib import PurePosixPath

from msgspec import structs

from luchs_corpus.errors import InputError
from luchs_corpus.files import COMPRESSIONS, File, Kind, find_files, one_file
from luchs_corpus.problems import Unusable
from luchs_corpus.shards import ReadOptions
from luchs_corpus.tally import Tally
from luchs_corpus.texts import read_text


class Folder:
    """Ids are looked up among the files that are there, and never made into paths."""

    def __init__(self, options: ReadOptions) -> None:
        folder = one_file(options.documents or "")
        found = find_files(folder.path) if folder.path.is_dir() else []
        texts = (file for file in found if file.kind in (Kind.TEXT, Kind.HTML))
        self.files = [structs.replace(file, encoding=options.encoding) for file in texts]
        if not self.files:
            raise InputError(f"{folder} is no folder of text files or web pages. Give --documents one that is.")
        self._unused = dict.fromkeys(self.files)
        self._by_id: dict[str, list[File]] = defaultdict(list)
        for file in self.files:
            path = PurePosixPath(file.name)
            bare = (path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path).with_suffix("")
            for id in {str(path), str(bare), path.name, bare.name}:
                self._by_id[id].append(file)

    def take(self, id: str) -> list[File]:
        """The files that an id names, with or without their subfolders and ending."""
        files = self._by_id.get(id.replace("\\", "/"), [])
        for file in files:
            self._unused.pop(file, None)
        return files

    def count_unused(self, tally: Tally) -> None:
        if self._unused:
            tally.skip("a document that no row names", *map(str, self._unused), number=len(self._unused))


def joined_text(id: str, files: list[File]) -> str:
    if len(files) != 1:
        reason = "a row whose id names several documents" if files else "a row with no document"
        raise Unusable(reason, f'its id is "{id:.60}"; a document is named after it, as ID.txt')
    if files[0].kind is Kind.TEXT:
        return read_text(files[0]).text
    from luchs_corpus.web.prose import page_shards

    for shard in page_shards(iter(files)):
        for record in shard.read().records:
            return record.text
    raise Unusable("no text")
