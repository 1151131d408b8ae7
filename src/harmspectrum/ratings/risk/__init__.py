"""Where the judgements of a risk study come from: models and their judges, or a simulation."""
