"""Readers of running text with markup or layout."""
