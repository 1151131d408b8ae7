"""The `harmspectrum` command, a module for each of its commands."""
