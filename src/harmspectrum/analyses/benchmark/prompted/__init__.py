"""The methods that ask a language model to predict the ratings."""
