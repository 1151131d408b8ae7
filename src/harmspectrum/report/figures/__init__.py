"""A module for each stage, and a function for each figure. Arguments name the tables."""
