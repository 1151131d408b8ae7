"""The ratings as they were given."""
