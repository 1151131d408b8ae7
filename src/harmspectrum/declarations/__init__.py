"""The words in which analyses declare their steps and settings. None of it needs pandas."""
