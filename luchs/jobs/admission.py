"""What can be refused before a job is queued."""

import os
from pathlib import Path

from luchs.jobs.paths import is_url, sources_of
from luchs.jobs.requests import CrawlRequest, ExtractRequest, JobRequest, ListsRequest, TrainRequest
from luchs_corpus.errors import InputError, SettingError
from luchs_corpus.tally import Tally


def check(request: JobRequest) -> None:
    """Its paths must be those of this process."""
    for place in sources_of(request):
        is_index = is_url(place) and isinstance(request, ListsRequest)
        if not (is_index or os.path.isfile(place) or os.path.isdir(place)):  # noqa: PTH112, PTH113  (never raise)
            raise InputError(f"{place} is no file or folder, so no worker can read it. Check the path.")
    match request:
        case TrainRequest():
            from luchs.training import given_lexicons
            from luchs_extractor.storage import check_destination

            given_lexicons(request.lexicon_files, {}, Tally())
            check_destination(Path(request.model))
            _require_a_folder_above(Path(request.model))
        case ExtractRequest():
            from luchs.fact_output import facts_output
            from luchs.models import load

            (model := load(request.model)).extracting(request.assume_class, request.min_confidence)
            file = Path(request.output) if request.output else None
            facts_output(model, request.format, file, request.wide, request.assume_class)
            if request.output:
                _require_plain_file(Path(request.output))
        case CrawlRequest():
            from luchs_crawler.plan import make_plan

            make_plan(request.urls, request, contact=request.contact or "", allow="", trust_start_urls=False)
    if isinstance(request, CrawlRequest | ListsRequest) and request.index:
        from luchs.crawling import destination_of
        from luchs.indexes import open_index

        destination_of(open_index(request.index))


def _require_a_folder_above(model: Path) -> None:
    """The model is written last, when hours may have been spent."""
    if not (above := next(filter(os.path.exists, model.parents))).is_dir():
        raise SettingError(f"The model cannot go in {model}, since {above} is no folder. Choose another --model.")


def _require_plain_file(output: Path) -> None:
    """To a worker, /dev/stdout and /dev/fd/N are its own streams, even if ours lead to files."""
    is_stream = output.parent in (Path("/dev"), Path("/dev/fd")) or output.is_relative_to("/proc")
    if is_stream or (output.exists() and not output.is_file()):
        raise SettingError(f"A worker cannot write to {output}. Give --output a plain file, or leave it out.")
