"""One prompt, followed through the stages of its study."""
