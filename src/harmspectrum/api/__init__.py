"""The Python interface. Its names are imported from `harmspectrum` itself."""
