"""How much of each R² is more than chance, and how much holds for new prompts or raters."""
