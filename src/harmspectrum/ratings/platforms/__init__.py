"""Surveys that run elsewhere: what we give each platform, and how we read what it gives back."""
