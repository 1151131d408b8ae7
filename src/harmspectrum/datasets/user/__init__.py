"""A user's own tables of ratings, prompts or judges' scores, in the layout that they name."""
