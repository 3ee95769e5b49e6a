"""The config: its schema, and how a user's is laid over the defaults."""
