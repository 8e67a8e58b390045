"""The default method: answers from a few views of the tracked text."""
