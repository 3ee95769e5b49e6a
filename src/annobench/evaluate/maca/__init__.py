"""The tables of the MACA paper (Xu et al. 2022), from the runs on marker lists."""
