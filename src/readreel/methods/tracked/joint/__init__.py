"""For strong models: the timeline and a few pictures in one request."""
