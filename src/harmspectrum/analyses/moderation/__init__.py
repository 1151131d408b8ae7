"""The evaluation of moderators on PKU-SafeRLHF: labels and predictions in, result tables out."""
