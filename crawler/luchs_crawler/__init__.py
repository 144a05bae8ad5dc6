"""Lists from the web: a polite crawler, and the harvesting of lists from HTML.

A crawl has a `plan`. A Scrapy `spider`, in a `process` of its own, asks the `frontier` what is next on each host and
writes every visit to a `journal`. Replaying the journal resumes the crawl, and gives its pages and its outcomes.
"""
