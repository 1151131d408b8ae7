"""Every setting, with its default and its meaning. `root.Config` is the whole."""
