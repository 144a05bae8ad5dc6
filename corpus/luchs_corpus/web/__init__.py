"""Web pages, from HTML files and WARC archives."""
