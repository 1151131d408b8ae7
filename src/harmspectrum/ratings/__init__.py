"""Sources of ratings for a built prompt set."""
