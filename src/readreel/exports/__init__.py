"""Every output format. Text read from a video stays text in each."""
