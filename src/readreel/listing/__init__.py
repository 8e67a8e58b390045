"""Listing the signs of a kind in a collection, with when and where each was passed."""
