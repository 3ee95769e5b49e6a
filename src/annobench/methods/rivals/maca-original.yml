channels: [conda-forge]
dependencies:
  - python=3.8
  - pip
  - pip:
      - MACA-Python==1.0.1
      - anndata==0.7.6
      - louvain==0.7.0
      - matplotlib<3.6
      - numba==0.53.1
      - numpy==1.20.3
      - pandas==1.2.5
      - pillow<10
      - python-igraph==0.8.3
      - scanpy==1.7.2
      - scikit-learn==0.24.2
      - umap-learn==0.5.1
