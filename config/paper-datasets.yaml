# The real datasets of both papers, from the catalogue (docs/datasets.md). Neither paper says exactly
# which cells it kept or how it merged labels, so sizes differ from the published ones. Every
# `rename_labels` here is model-labelled: made from the names of the labels, not by the studies.
datasets:
  # Huang et al. 2021, Table 2
  pbmc-sorted:
    catalogue: zheng-sorted
    rename_labels:  # model-labelled; six types, where the paper has seven that it does not name
      b_cells: B cell
      cd14_monocytes: CD14+ monocyte
      cd34: CD34+ cell
      cd56_nk: NK cell
      cd4_t_helper: CD4 T cell
      regulatory_t: CD4 T cell
      naive_t: CD4 T cell
      memory_t: CD4 T cell
      cytotoxic_t: CD8 T cell
      naive_cytotoxic: CD8 T cell
  pbmc-3k:
    catalogue: pbmc-3k
    rename_labels:  # model-labelled
      B: B cell
      CD14+ Mono: CD14+ monocyte
      NK: NK cell
      Naive CD4 T: CD4 T cell
      Memory CD4 T: CD4 T cell
      CD8 T: CD8 T cell
  pancreas-celseq2: {catalogue: panc8, subset: {tech: celseq2}}
  pancreas-fluidigm: {catalogue: panc8, subset: {tech: fluidigmc1}}
  tm-full-smartseq2: {catalogue: tabula-muris-facs, group: mouse.id}
  tm-full-10x: {catalogue: tabula-muris-droplet, group: mouse.id}
  tm-lung-smartseq2: {catalogue: tabula-muris-facs, subset: {tissue: Lung}, group: mouse.id}
  tm-lung-10x:
    catalogue: tabula-muris-droplet
    subset: {tissue: Lung}
    group: mouse.id
    rename_labels: {non-classical monocyte: monocyte}  # model-labelled

  # Xu et al. 2022, Table 1
  maca-pbmc:
    catalogue: zheng-sorted-20k
    rename_labels:  # model-labelled; gives the paper's five types
      CD4+ T Helper2: T cell
      CD4+/CD25 T Reg: T cell
      CD4+/CD45RA+/CD25- Naive T: T cell
      CD4+/CD45RO+ Memory: T cell
      CD8+ Cytotoxic T: T cell
      CD8+/CD45RA+ Naive Cytotoxic: T cell
  maca-cellbench: {catalogue: cellbench-10x}
  maca-pancreas: {catalogue: baron-human-full}
  maca-heart-wang: {catalogue: wang-heart}
  maca-heart-cui: {catalogue: cui-heart}
  maca-lung: {catalogue: vieira-braga-lung}

  # Xu et al. 2022: label resolution, platforms, studies and large data
  kidney-level-1: {catalogue: kuppe-kidney, label: Annotation.Level.1}
  kidney-level-2: {catalogue: kuppe-kidney, label: Annotation.Level.2}
  kidney-level-3: {catalogue: kuppe-kidney, label: Annotation.Level.3}
  pbmc-platforms: {catalogue: ding-pbmc, group: Method, rename_labels: {Unassigned: null}}
  pancreas-studies: {catalogue: panc8, group: tech}
  heart-chambers: {catalogue: tucker-heart, group: chamber}

pairs:
  pbmc: {reference: pbmc-sorted, query: pbmc-3k}
  pancreas: {reference: pancreas-celseq2, query: pancreas-fluidigm}
  tm-full: {reference: tm-full-smartseq2, query: tm-full-10x}
  tm-lung: {reference: tm-lung-smartseq2, query: tm-lung-10x}

markers:
  panglaodb: {catalogue: panglaodb-2020, species: human}
  cellmarker: {catalogue: cellmarker-1, species: human}
