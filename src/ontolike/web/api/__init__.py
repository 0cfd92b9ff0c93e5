"""The JSON API, with a module for each page."""
