"""Statistics on arrays and frames. Nothing here reads a file or the config."""
