"""What can be asked of a timeline."""
