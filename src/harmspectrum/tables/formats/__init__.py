"""A reader for each format of users' tables. Each gives tidy text, and keeps the empty rows."""
