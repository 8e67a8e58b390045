"""For small models, which mix several pictures up: plan, gather candidates, choose one, or decline."""
