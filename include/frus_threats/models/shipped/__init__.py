"""The trained model that ships in include/model/, and the command that makes it."""
