"""MACA: marker-based automatic cell-type annotation (Xu et al. 2022)."""
