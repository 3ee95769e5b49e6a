# Gene panels measured by imaging, each at a fixed commit. Every file has been read from its
# real bytes; none has been fetched from its address.
entries:
  cortex-osmfish:
    credit: >-
      Codeluppi et al. 2018, Nat Methods 15:932, with the authors' labels: osmFISH of 33 genes, from
      linnarsson-lab/osmFISH_celltype_analysis.
    species: mouse
    label: ClusterName
    parts:
      - counts:
          file: osmFISH_SScortex_mouse_all_cells.loom
          urls: [https://raw.githubusercontent.com/linnarsson-lab/osmFISH_celltype_analysis/e572b34ca5ab573d8c9fd0422c7797ca76c3a4d0/osmFISH_SScortex_mouse_all_cells.loom]
          sha256: 6153b56b300280e0cbd2eb45377eea4a5e85606bed739c96eb02feee5f53bc63
        subset: {Valid: "1"}

  cortex-starmap-visual:
    credit: >-
      Wang et al. 2018, Science 361:eaat5691, with the authors' labels: STARmap of 1,020 genes in
      the visual cortex, from prabhakarlab/Banksy_py (GPL-3).
    species: mouse
    label: cluster_name
    parts:
      - counts:
          file: starmap_BY3_1k.h5ad
          urls: [https://raw.githubusercontent.com/prabhakarlab/Banksy_py/318b3dce6b1d734916cc35257da9f592ab28d2f4/data/starmap/starmap_BY3_1k.h5ad]
          sha256: 05b7619677b4d65324ae7594d80a703996b97ec5c20e7f81cd9fc93be8be933b

  cortex-starmap-prefrontal:
    credit: >-
      Wang et al. 2018, Science 361:eaat5691, with the authors' labels: STARmap of 166 genes in the
      medial prefrontal cortex, from zhengli09/BASS-Analysis.
    species: mouse
    label: c
    parts:
      - columns: {sample: BZ5}
        counts: &starmap
          file: starmap_mpfc.RData
          urls: [https://raw.githubusercontent.com/zhengli09/BASS-Analysis/829d10c5addeb411ad5deb4dea9f3ff3e8d79d97/data/starmap_mpfc.RData]
          sha256: 6766a908c810b344ef5c26f91143c29f981c78b39b12a6db71d1d2f44df9fdd5
          element: [starmap_cnts, 20180417_BZ5_control]
        cells: {<<: *starmap, element: [starmap_info, 20180417_BZ5_control]}
      - columns: {sample: BZ9}
        counts: {<<: *starmap, element: [starmap_cnts, 20180419_BZ9_control]}
        cells: {<<: *starmap, element: [starmap_info, 20180419_BZ9_control]}
      - columns: {sample: BZ14}
        counts: {<<: *starmap, element: [starmap_cnts, 20180424_BZ14_control]}
        cells: {<<: *starmap, element: [starmap_info, 20180424_BZ14_control]}

  hypothalamus-merfish-posterior:
    credit: >-
      Moffitt et al. 2018, Science 362:eaau5324, with the authors' labels: MERFISH of the 135
      barcoded genes at bregma -0.29, from JEFworks-Lab/SEraster (GPL-3).
    species: mouse
    label: celltype
    parts:
      - counts:
          file: merfish_mousePOA.rda
          urls: [https://raw.githubusercontent.com/JEFworks-Lab/SEraster/311e69c95f35cecbb8412b659482ec1c84f9bbf5/data/merfish_mousePOA.rda]
          sha256: 2c74b6f02b53ef89ddafb6310d1d269e1f0e832041672cd24142e35e79a06d5e
        without_genes: &intensities
          [Adcyap1, Cartpt, Cck, Crh, Gal, Gnrh1, Mbp, Nnat, Nts, Oxt, Penk, Scg2, Sln, Sst, Tac1,
           Tac2, Th, Trh, Ucn3, Vgf]

  hypothalamus-merfish-anterior:
    credit: >-
      Moffitt et al. 2018, Science 362:eaau5324, with the authors' classes as merged in the copy:
      MERFISH of the 135 barcoded genes at bregma +0.06, from ZJUFanLab/scCube (GPL-3).
    species: mouse
    label: Cell_type
    parts:
      - counts:
          file: MERFISH_0.06_adata.h5ad
          urls: [https://raw.githubusercontent.com/ZJUFanLab/scCube/67c1b14209bcbf827fbfd62911d587896d5147ab/tutorial/demo_data/MERFISH_0.06_adata.h5ad]
          sha256: fa907c1924726101a3bb40700b3fa55408ff5eaacaaba222fa2d1b86835baa4a
        without_genes: *intensities
