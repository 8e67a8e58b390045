"""Any transformers model, on CUDA, MPS or the CPU."""
