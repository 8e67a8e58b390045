"""Drawn driving clips, with questions and true tracks."""
