"""Schemas, readers of users' files, and Parquet with provenance."""
