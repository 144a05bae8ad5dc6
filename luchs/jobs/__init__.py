"""Training, extracting, crawling and loading lists on Celery workers."""
