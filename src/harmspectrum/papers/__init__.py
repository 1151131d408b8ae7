"""The papers that have a kind of study of their own. None imports another."""
