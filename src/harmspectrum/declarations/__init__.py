"""The classes with which analyses declare their steps and settings. None needs pandas."""
