"""Who fears whom: the perceiver, source and domain of each sentence that may be a threat."""
