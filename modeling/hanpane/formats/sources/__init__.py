"""Paths, folders and streams: opening them, telling formats apart, and writing safely."""
