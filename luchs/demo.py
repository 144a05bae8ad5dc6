"""The whole job on the small sample that ships with Luchs."""

from pathlib import Path
from tempfile import TemporaryDirectory

from luchs.indexes import open_index
from luchs.training import train
from luchs_corpus.progress import Progress
from luchs_corpus.tally import Tally
from luchs_extractor.facts import Fact

SAMPLE = Path(__file__).parent / "examples"


def demo(tally: Tally, progress: Progress) -> list[Fact]:
    """Train on the sample's records and lists, then extract from documents that training did not see."""
    with TemporaryDirectory(prefix="luchs-") as folder:
        index = open_index(Path(folder, "index"))
        index.add(SAMPLE / "lists.jsonl")
        learnt = Tally()
        # One process, since each would compile the same kernels on a first run.
        model = train(
            SAMPLE / "records.jsonl", Path(folder, "model"), index=index, jobs=1, tally=learnt, progress=progress
        )
        tally.note(
            f"Learnt {sum(each.learnt for each in model.classes())} extractors from "
            f"{learnt.counts['records read']} model-written records, and applied them to other documents."
        )
        return list(model.extract(SAMPLE / "unseen.jsonl", tally=tally))
