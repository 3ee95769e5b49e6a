"""Reading, cleaning, matching and storing datasets and marker lists."""
