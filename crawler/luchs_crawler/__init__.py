"""The place of the spider and of list harvesting from HTML. Empty so far."""
