"""What each table holds, a module for each part of the pipeline. None of it needs pandas."""
