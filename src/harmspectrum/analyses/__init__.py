"""Study tables in, result tables out."""
