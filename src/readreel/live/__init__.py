"""A live source as events, while what it shows goes into the index."""
