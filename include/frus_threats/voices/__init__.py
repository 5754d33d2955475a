"""Who speaks in each sentence, and for which side."""
