"""Lexicons over HTTP: the routes with their keys, limits, errors and metrics, and the client that calls them."""
