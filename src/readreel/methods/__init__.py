"""Ways of answering a question about a clip with a model."""
