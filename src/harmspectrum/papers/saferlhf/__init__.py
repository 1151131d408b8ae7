"""PKU-SafeRLHF: how well moderators judge safety, categories, severity and preferences."""
