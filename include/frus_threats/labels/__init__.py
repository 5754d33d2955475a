"""Labels: the defaults, what users answer, how sentences are chosen, and how far coders agree."""
