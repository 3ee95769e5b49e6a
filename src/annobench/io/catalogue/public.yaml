# The papers' datasets and marker databases. Addresses, layouts and checksums were read in public
# code and documentation. A file is untried, never yet fetched from its real address, unless it
# says `tried: true`. A file with no `urls` has no confirmed address, and is put in place by hand.
archives:
  abdelaal: &abdelaal
    file: scRNAseq_Benchmark_datasets.zip
    urls:
      - https://zenodo.org/records/3357167/files/scRNAseq_Benchmark_datasets.zip?download=1
      - https://zenodo.org/api/records/3357167/files/scRNAseq_Benchmark_datasets.zip/content
    sha256: 038d0a61ed3891c3d5f4ebd1dab5956465223e38b89859e1bf4792a9aeffbf06
  kuppe: &kuppe
    file: Human_CD10negative.tar.gz
    urls: [https://zenodo.org/record/4059315/files/Human_CD10negative.tar.gz]

entries:
  zheng-sorted:
    credit: >-
      Zheng et al. 2017, Nat Commun 8:14049, from 10x Genomics; a cell's label is the purified
      population that it came from.
    species: human
    label: population
    parts:
      - columns: {population: b_cells}
        counts:
          file: b_cells_filtered_gene_bc_matrices.tar.gz
          urls: [https://cf.10xgenomics.com/samples/cell-exp/1.1.0/b_cells/b_cells_filtered_gene_bc_matrices.tar.gz]
          member: ["*"]
      - columns: {population: cd14_monocytes}
        counts:
          file: cd14_monocytes_filtered_gene_bc_matrices.tar.gz
          urls: [https://cf.10xgenomics.com/samples/cell-exp/1.1.0/cd14_monocytes/cd14_monocytes_filtered_gene_bc_matrices.tar.gz]
          member: ["*"]
      - columns: {population: cd34}
        counts:
          file: cd34_filtered_gene_bc_matrices.tar.gz
          urls: [https://cf.10xgenomics.com/samples/cell-exp/1.1.0/cd34/cd34_filtered_gene_bc_matrices.tar.gz]
          member: ["*"]
      - columns: {population: cd4_t_helper}
        counts:
          file: cd4_t_helper_filtered_gene_bc_matrices.tar.gz
          urls: [https://cf.10xgenomics.com/samples/cell-exp/1.1.0/cd4_t_helper/cd4_t_helper_filtered_gene_bc_matrices.tar.gz]
          member: ["*"]
      - columns: {population: regulatory_t}
        counts:
          file: regulatory_t_filtered_gene_bc_matrices.tar.gz
          urls: [https://cf.10xgenomics.com/samples/cell-exp/1.1.0/regulatory_t/regulatory_t_filtered_gene_bc_matrices.tar.gz]
          member: ["*"]
      - columns: {population: naive_t}
        counts:
          file: naive_t_filtered_gene_bc_matrices.tar.gz
          urls: [https://cf.10xgenomics.com/samples/cell-exp/1.1.0/naive_t/naive_t_filtered_gene_bc_matrices.tar.gz]
          member: ["*"]
      - columns: {population: memory_t}
        counts:
          file: memory_t_filtered_gene_bc_matrices.tar.gz
          urls: [https://cf.10xgenomics.com/samples/cell-exp/1.1.0/memory_t/memory_t_filtered_gene_bc_matrices.tar.gz]
          member: ["*"]
      - columns: {population: cd56_nk}
        counts:
          file: cd56_nk_filtered_gene_bc_matrices.tar.gz
          urls: [https://cf.10xgenomics.com/samples/cell-exp/1.1.0/cd56_nk/cd56_nk_filtered_gene_bc_matrices.tar.gz]
          member: ["*"]
      - columns: {population: cytotoxic_t}
        counts:
          file: cytotoxic_t_filtered_gene_bc_matrices.tar.gz
          urls: [https://cf.10xgenomics.com/samples/cell-exp/1.1.0/cytotoxic_t/cytotoxic_t_filtered_gene_bc_matrices.tar.gz]
          member: ["*"]
      - columns: {population: naive_cytotoxic}
        counts:
          file: naive_cytotoxic_filtered_gene_bc_matrices.tar.gz
          urls: [https://cf.10xgenomics.com/samples/cell-exp/1.1.0/naive_cytotoxic/naive_cytotoxic_filtered_gene_bc_matrices.tar.gz]
          member: ["*"]

  pbmc-3k:
    credit: >-
      10x Genomics 2016, 3k PBMCs from a healthy donor, with the labels of Seurat's tutorial as
      kept in the package clustifyr (MIT).
    species: human
    label: classified
    parts:
      - counts:
          file: pbmc3k_filtered_gene_bc_matrices.tar.gz
          urls:
            - https://cf.10xgenomics.com/samples/cell/pbmc3k/pbmc3k_filtered_gene_bc_matrices.tar.gz
            - https://cf.10xgenomics.com/samples/cell-exp/1.1.0/pbmc3k/pbmc3k_filtered_gene_bc_matrices.tar.gz
          sha256: 847d6ebd9a1ec9a768f2be7e40ca42cbfe75ebeb6d76a4c24167041699dc28b5
          member: [filtered_gene_bc_matrices/hg19]
    labels:
      file: pbmc_meta.rda
      urls: [https://raw.githubusercontent.com/rnabioco/clustifyr/a38bd2363ed1dd8471e888a2d5e5117d8a88e038/data/pbmc_meta.rda]
      sha256: df238012d0de5b5ad60009cbce75ad8390899d2decf6944ecf2dfc8bca283e5b

  panc8:
    credit: >-
      Human pancreas from Baron, Grün, Lawlor, Muraro and Segerstolpe et al., as collected and
      labelled by Stuart et al. 2019, Cell 177:1888 (SeuratData panc8 3.0.2).
    species: human
    label: celltype
    parts:
      - counts:
          file: panc8.SeuratData_3.0.2.tar.gz
          urls: [https://seurat.nygenome.org/src/contrib/panc8.SeuratData_3.0.2.tar.gz]
          member: [panc8.SeuratData/data/panc8.rda]

  tabula-muris-facs:
    credit: Tabula Muris Consortium 2018, Nature 562:367, Smart-seq2, with the authors' labels.
    species: mouse
    label: cell_ontology_class
    spike_ins: ERCC-
    parts:
      - orientation: genes_by_cells
        counts:
          file: tabula-muris-facs.zip
          urls: [https://ndownloader.figshare.com/articles/5829687/versions/4]
          member: [FACS.zip, FACS/*-counts.csv]
    labels:
      file: annotations_facs.csv
      urls: [https://raw.githubusercontent.com/czbiohub-sf/tabula-muris/dedd8352d4348150e199162f966f7442976acdd3/00_data_ingest/18_global_annotation_csv/annotations_facs.csv]

  tabula-muris-droplet:
    credit: Tabula Muris Consortium 2018, Nature 562:367, 10x, with the authors' labels.
    species: mouse
    label: cell_ontology_class
    spike_ins: ERCC-
    parts:
      - prefix_cells: 10X_P\d+_\d+
        counts:
          file: tabula-muris-droplet.zip
          urls: [https://ndownloader.figshare.com/articles/5968960/versions/1]
          member: [droplet.zip, "*/*10X_P*"]
    labels:
      file: annotations_droplet.csv
      urls: [https://raw.githubusercontent.com/czbiohub-sf/tabula-muris/dedd8352d4348150e199162f966f7442976acdd3/00_data_ingest/18_global_annotation_csv/annotations_droplet.csv]

  zheng-sorted-20k:
    credit: >-
      Zheng et al. 2017, Nat Commun 8:14049: 2,000 cells of each purified population, as drawn by
      Abdelaal et al. 2019, Genome Biol 20:194 (CC BY 4.0).
    species: human
    parts:
      - orientation: cells_by_genes
        counts: {<<: *abdelaal, member: ["Intra-dataset/Zheng?sorted/Filtered_DownSampled_SortedPBMC_data.csv"]}
    labels: {<<: *abdelaal, member: ["Intra-dataset/Zheng?sorted/Labels.csv"]}

  cellbench-10x:
    credit: >-
      Tian et al. 2019, Nat Methods 16:479 (GSE118767): five cell lines told apart by genotype, as
      filtered by Abdelaal et al. 2019, Genome Biol 20:194 (CC BY 4.0).
    species: human
    parts:
      - orientation: cells_by_genes
        counts: {<<: *abdelaal, member: ["Intra-dataset/CellBench/10x_5cl/10x_5cl_data.csv"]}
    labels: {<<: *abdelaal, member: ["Intra-dataset/CellBench/10x_5cl/Labels.csv"]}

  baron-human-full:
    credit: >-
      Baron et al. 2016, Cell Syst 3:346 (GSE84133), with the authors' labels, as filtered by
      Abdelaal et al. 2019, Genome Biol 20:194 (CC BY 4.0).
    species: human
    parts:
      - orientation: cells_by_genes
        counts: {<<: *abdelaal, member: ["Intra-dataset/Pancreatic_data/Baron?Human/Filtered_Baron_HumanPancreas_data.csv"]}
    labels: {<<: *abdelaal, member: ["Intra-dataset/Pancreatic_data/Baron?Human/Labels.csv"]}

  wang-heart:
    credit: Wang et al. 2020, Nat Cell Biol 22:108 (GSE109816), with the authors' labels.
    species: human
    label: CellType
    parts:
      - orientation: genes_by_cells
        counts:
          file: GSE109816_normal_heart_umi_matrix.csv.gz
          urls: [https://ftp.ncbi.nlm.nih.gov/geo/series/GSE109nnn/GSE109816/suppl/GSE109816_normal_heart_umi_matrix.csv.gz]
    labels:
      file: GSE109816_normal_heart_cell_cluster_info.txt.gz
      urls: [https://ftp.ncbi.nlm.nih.gov/geo/series/GSE109nnn/GSE109816/suppl/GSE109816_normal_heart_cell_cluster_info.txt.gz]

  cui-heart:
    credit: Cui et al. 2019, Cell Rep 26:1934 (GSE106118), with the authors' clusters.
    species: human
    label: Cluster
    parts:
      - orientation: genes_by_cells
        counts:
          file: GSE106118_UMI_count_merge.txt.gz
          page: https://www.ncbi.nlm.nih.gov/geo/query/acc.cgi?acc=GSE106118
    labels:
      file: cui-2019-mmc3.xlsx
      page: the supplement mmc3.xlsx of Cui et al. 2019 (Cell Rep 26:1934)
      sheet: Clusters

  vieira-braga-lung:
    credit: >-
      Vieira Braga et al. 2019, Nat Med 25:1153 (GSE130148), Drop-seq, with the authors' labels.
    species: human
    label: celltype
    parts:
      - orientation: genes_by_cells
        counts:
          file: GSE130148_raw_counts.csv.gz
          urls: [https://ftp.ncbi.nlm.nih.gov/geo/series/GSE130nnn/GSE130148/suppl/GSE130148_raw_counts.csv.gz]
    labels:
      file: GSE130148_barcodes_cell_types.txt.gz
      urls: [https://ftp.ncbi.nlm.nih.gov/geo/series/GSE130nnn/GSE130148/suppl/GSE130148_barcodes_cell_types.txt.gz]

  kuppe-kidney:
    credit: >-
      Kuppe et al. 2021, Nature 589:281, the CD10-negative cells, with the authors' labels at three
      levels.
    species: human
    label: Annotation.Level.2
    parts:
      - counts: {<<: *kuppe, member: [CD10negative/kidneyMap_UMI_counts.mtx]}
        genes: {<<: *kuppe, member: [CD10negative/kidneyMap_UMI_counts_rowData.txt]}
        cells: {<<: *kuppe, member: [CD10negative/kidneyMap_UMI_counts_colData.txt]}

  ding-pbmc:
    credit: >-
      Ding et al. 2020, Nat Biotechnol 38:737 (GSE132044), with the authors' labels (SeuratData
      pbmcsca 3.0.0, CC BY 4.0).
    species: human
    label: CellType
    parts:
      - counts:
          file: pbmcsca.SeuratData_3.0.0.tar.gz
          urls: [https://seurat.nygenome.org/src/contrib/pbmcsca.SeuratData_3.0.0.tar.gz]
          member: [pbmcsca.SeuratData/data/pbmcsca.*]

  tucker-heart:
    credit: Tucker et al. 2020, Circulation 142:466 (SCP498), with the authors' clusters.
    species: human
    label: Cluster
    parts:
      - counts:
          file: healthy_human_4chamber_map_unnormalized_V4.h5ad
          page: https://singlecell.broadinstitute.org/single_cell/study/SCP498

  panglaodb-2020:
    credit: PanglaoDB (Franzén et al. 2019, Database baz046), release of 27 March 2020.
    markers:
      file: PanglaoDB_markers_27_Mar_2020.tsv.gz
      urls: [https://panglaodb.se/markers/PanglaoDB_markers_27_Mar_2020.tsv.gz]
      gunzipped_sha256: a8246bd9036dd0aa169b0d0ab45b0b9129890232f0e50055c38abee6c735e0b9

  # The database's own site has moved several times, and its files carry no release number.
  cellmarker-1:
    credit: CellMarker 1 (Zhang et al. 2019, Nucleic Acids Res 47:D721), from yjzhang/cellmarker_python.
    markers:
      file: all_cell_markers.txt
      urls: [https://raw.githubusercontent.com/yjzhang/cellmarker_python/516f27222ef37226769dc693a7d28bf89be8828d/all_cell_markers.txt]
      sha256: 6ea4016b8699ca4b36a4a6db52aa363257fc8ea7033eb799105d123eaa88fd59

  cellmarker-2:
    credit: CellMarker 2.0 (Hu et al. 2023, Nucleic Acids Res 51:D870), as the site served it.
    markers:
      file: Cell_marker_All.xlsx
      urls: [http://bio-bigdata.hrbmu.edu.cn/CellMarker/CellMarker_download_files/file/Cell_marker_All.xlsx]
