"""Where a collection's documents come from. Each archive has a source, a reader and a way to cite."""
