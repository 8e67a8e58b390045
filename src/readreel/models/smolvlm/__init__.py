"""A fast path for SmolVLM on x86 processors: OpenVINO graphs with 8-bit weights, and no torch."""
