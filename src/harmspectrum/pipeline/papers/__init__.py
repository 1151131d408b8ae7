"""The files that the studies of each further paper stand for. None of it needs pandas."""
