"""PKU-SafeRLHF: its release, its labels, and a user's predictions of them."""
