"""Metrics, intervals, ranking measures and corpus statistics."""
