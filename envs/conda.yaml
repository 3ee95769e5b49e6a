# Python, R and Seurat 5 from conda-forge, which needs no root. docs/installing.md has the steps.
name: annobench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - pip
  - python=3.12.15
  - r-base=4.5.3
  - r-seurat=5.5.1
  - r-seuratobject=5.4.0
  - rpy2=3.6.8
