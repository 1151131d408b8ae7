"""Order and fatigue: how answers change from a rater's first to their last."""
