"""Which pictures to cut for a question or a kind, and cutting them."""
