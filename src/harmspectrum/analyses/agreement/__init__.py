"""How far the raters agree, and on which prompts they do not."""
