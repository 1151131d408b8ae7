"""Following a number back: one table, one prompt, or two runs."""
