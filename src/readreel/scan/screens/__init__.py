"""Slides and terminals: the tracker's lines → pieces → snapshots → drafts → screens.

Tracks are no basis for this: they drop punctuation that stands alone, and join lines that differ only slightly.
"""
