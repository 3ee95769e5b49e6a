"""singleCellNet: a random forest on which of two genes is the higher."""
