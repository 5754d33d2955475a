"""From an archive to checked tables: planning, loading, checks and membership of collections."""
