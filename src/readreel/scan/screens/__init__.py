"""Copying slides and screens: frames → pieces of text → laid-out sections.

A scan is no basis for this: it drops punctuation that stands alone, and joins lines that differ only slightly.
"""
