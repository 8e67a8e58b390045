"""Scans stored, searched and exported."""
