# Adapters that call the real R packages. `r_packages` names the tool first, then whatever it would
# load only in mid-run. envs/r-packages.tsv has the versions checked.

seurat-r:
  r: seurat.R:annotate
  tool: seurat
  implementation: package
  r_packages: [Seurat]
  install: 'Seurat is on CRAN: install.packages("Seurat"), or Debian''s r-cran-seurat'
  aliases: true
  takes_aligned: true
  min_reference_cells: 31
  min_query_cells: 50
  min_shared_genes: 31
  citation: "Stuart et al. 2019, Cell 177:1888"

singler-r:
  r: singler.R:annotate
  tool: singler
  implementation: package
  r_packages: [SingleR]
  install: 'SingleR is on Bioconductor: BiocManager::install("SingleR"), or Debian''s r-bioc-singler'
  aliases: true
  takes_aligned: true
  rejects: true
  params: {reject: false}
  min_types: 2
  min_shared_genes: 2
  citation: "Aran et al. 2019, Nat Immunol 20:163"

cp-r: &epidish
  r: epidish.R:cp
  tool: cp
  implementation: package
  r_packages: [EpiDISH, Seurat]
  install: 'EpiDISH is on Bioconductor: BiocManager::install(c("EpiDISH", "Seurat"))'
  aliases: true
  takes_aligned: true
  params: {n_genes: 2000}
  min_types: 2
  citation: "Teschendorff et al. 2017, BMC Bioinformatics 18:105"

rpc-r:
  <<: *epidish
  r: epidish.R:rpc
  tool: rpc

scmap-r:
  r: scmap.R:annotate
  tool: scmap
  implementation: package
  r_packages: [scmap]
  install: 'scmap is on Bioconductor: BiocManager::install("scmap")'
  aliases: true
  rejects: true
  params: {reject: false}
  min_reference_cells: 10
  citation: "Kiselev et al. 2018, Nat Methods 15:359"

chetah-r:
  r: chetah.R:annotate
  tool: chetah
  implementation: package
  r_packages: [CHETAH]
  install: 'CHETAH is on Bioconductor: BiocManager::install("CHETAH")'
  aliases: true
  rejects: true
  params: {reject: false}
  min_types: 3
  min_shared_genes: 200
  citation: "de Kanter et al. 2019, Nucleic Acids Res 47:e95"

singlecellnet-r:
  r: singlecellnet.R:annotate
  tool: singlecellnet
  implementation: package
  r_packages: [singleCellNet]
  install: 'singleCellNet is on GitHub: remotes::install_github("pcahan1/singleCellNet@0d97865")'
  aliases: true
  min_types: 2
  min_reference_cells: 16
  min_query_cells: 10
  min_shared_genes: 17
  citation: "Tan and Cahan 2019, Cell Syst 9:207"

scid-r:
  r: scid.R:annotate
  tool: scid
  implementation: package
  r_packages: [scID, Seurat, MAST, mclust, progress, svMisc]
  install: >-
    scID is on GitHub: BiocManager::install(c("MAST", "BatadaLab/scID@c6e1628"))
  aliases: true
  rejects: true
  min_types: 2
  min_reference_cells: 6
  min_query_cells: 2
  min_shared_genes: 2
  citation: "Boufea et al. 2020, iScience 23:100914"

garnett-r:
  r: garnett.R:annotate
  needs: reference_and_markers
  tool: garnett
  implementation: package
  r_packages: [garnett, monocle, glmnet, rly, assertthat, DelayedMatrixStats]
  install: >-
    garnett is on GitHub: BiocManager::install(c("monocle", "cole-trapnell-lab/garnett"))
  aliases: true
  rejects: true
  params: {tolerance: 0.001}
  min_types: 2
  min_reference_cells: 60
  min_query_cells: 52
  min_shared_genes: 52
  citation: "Pliner et al. 2019, Nat Methods 16:983"

scina-r:
  r: scina.R:annotate
  needs: markers
  tool: scina
  implementation: package
  r_packages: [SCINA]
  install: 'SCINA is on CRAN: install.packages("SCINA")'
  aliases: true
  rejects: true
  params: {reject: false, convergence_rate: 0.999, sensitivity_cutoff: 0.9}
  min_query_cells: 2
  citation: "Zhang et al. 2019, Genes 10:531"

cellid-r:
  r: cellid.R:annotate
  needs: markers
  tool: cellid
  implementation: package
  r_packages: [CelliD]
  install: 'CelliD is on Bioconductor: BiocManager::install("CelliD")'
  aliases: true
  rejects: true
  min_query_cells: 52
  citation: "Cortal et al. 2021, Nat Biotechnol 39:1095"

sccatch-r:
  r: sccatch.R:annotate
  needs: markers
  tool: sccatch
  implementation: package
  r_packages: [scCATCH, Seurat]
  install: 'scCATCH is on CRAN: install.packages(c("scCATCH", "Seurat"))'
  aliases: true
  rejects: true
  params: {resolution: 0.5}
  min_query_cells: 21
  citation: "Shao et al. 2020, iScience 23:100882"
