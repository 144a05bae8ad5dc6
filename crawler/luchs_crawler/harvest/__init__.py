"""From a page's HTML to the lists in it that are worth indexing."""

from luchs_crawler.harvest.page import harvest

__all__ = ["harvest"]
