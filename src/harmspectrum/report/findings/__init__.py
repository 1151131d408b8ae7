"""Main results, in sentences. Each is worded from the tables, whatever they hold."""
