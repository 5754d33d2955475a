"""A user's own questions: estimates, comparisons, and how many labels they take."""
