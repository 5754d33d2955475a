"""Finding sentences by their words, their documents and their scores."""
