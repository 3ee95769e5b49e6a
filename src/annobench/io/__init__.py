"""Reading counts, labels and marker lists, from the user's files or the catalogue."""
