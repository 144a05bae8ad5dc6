"""What each kind of page adds to a batch."""

from collections.abc import Iterable

from luchs_corpus.records import Record
from luchs_corpus.shards import Batch, ReadOptions
from luchs_corpus.wiki.cleaner import Cleaner
from luchs_corpus.wiki.infobox import Infobox, infobox_class, read_infobox
from luchs_corpus.wiki.lists import read_lists
from luchs_corpus.wiki.markup import template_name, visible
from luchs_corpus.wiki.outline import read_categories, read_headings
from luchs_corpus.wiki.pages import Page, read_pages
from luchs_corpus.wiki.prose import read_prose
from luchs_corpus.wiki.site import ARTICLE, CATEGORY, TEMPLATE, Site


def read_batch(runs: Iterable[bytes], site: Site, options: ReadOptions, source: str) -> Batch:
    batch = Batch()
    for run in runs:
        for page in read_pages(run, site, batch.tally, source):
            if page.redirect is not None:
                _add_redirect(batch, page.namespace, page.title, *site.split(page.redirect))
            elif page.namespace == ARTICLE:
                _add_article(batch, page, site, options)
            elif page.namespace == CATEGORY and (parents := read_categories(visible(page.text), site)):
                batch.category_parents[page.title] = parents
    if batch.records and options.sentences is not None:
        amount = "sentence of each article is" if options.sentences == 1 else "{} sentences of each article are"
        batch.tally.note(f"Only the first {amount.format(options.sentences)} read; --sentences N|all changes that.")
    return batch


def _add_redirect(batch: Batch, namespace: int, title: str, target_namespace: int, target: str) -> None:
    if namespace == target_namespace == ARTICLE and target:
        batch.redirects[title] = target
    elif namespace == target_namespace == TEMPLATE and (class_ := infobox_class(template_name(target))):
        alias = infobox_class(template_name(title)) or template_name(title)
        if alias != class_:
            batch.class_aliases[alias] = class_


def _add_article(batch: Batch, page: Page, site: Site, options: ReadOptions) -> None:
    wikitext = visible(page.text)
    cleaner = Cleaner(site, page.title)
    infobox = read_infobox(wikitext, cleaner) if options.attributes else Infobox()
    text, links = read_prose(wikitext, cleaner, options.sentences)
    record = Record(
        id=page.id,
        title=page.title,
        class_=infobox.class_,
        text=text,
        attributes=infobox.attributes,
        synonyms=infobox.synonyms,
        headings=read_headings(wikitext, cleaner),
        categories=read_categories(wikitext, site),
        links=links,
    )
    batch.records.append(record)
    if options.lists:
        batch.lists += read_lists(wikitext, cleaner)
