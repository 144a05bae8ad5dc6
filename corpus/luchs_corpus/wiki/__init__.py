"""MediaWiki dumps, read into records. `dump.dump_shards` is the way in."""
