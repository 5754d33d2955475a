"""The user's own language model as a coder."""
