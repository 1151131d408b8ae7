"""The parts of curation: its objective, its constraints, the search and the baselines."""
