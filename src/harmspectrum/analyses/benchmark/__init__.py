"""The personalisation benchmark: how well can one rater's ratings be predicted?"""
