"""The rating survey: its design, its database and its web pages."""
