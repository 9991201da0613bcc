"""Tokens, spaCy pipelines and lexicons."""
