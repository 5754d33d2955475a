"""The second stage: a fine-tuned encoder that reads the sentence, and points at the first stage's candidates."""
