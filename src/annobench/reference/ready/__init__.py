"""Ready-made references: public mean profiles, chosen to fit a sample and built on first use."""
