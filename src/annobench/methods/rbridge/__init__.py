"""Running R in this process, through rpy2."""
