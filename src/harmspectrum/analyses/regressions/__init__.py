"""Mixed-effects regressions of the ratings on the prompts' features and the raters' traits."""
