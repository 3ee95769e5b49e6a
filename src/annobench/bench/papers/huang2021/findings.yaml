# The findings of Huang et al. 2021, doi:10.1016/j.gpb.2020.07.004. A rule that is changed after its
# results were seen must say so in `changed`, and keep its earlier checks in `first_checks`.
#
# "Score" is the mean of accuracy, ARI and V-measure, as in Figure 6; a failed run scores 0. Where the
# paper gives no number, any change beyond the noise counts; "no change" allows 0.01, and "robust" 0.05.
#
# A real dataset or query counts if it has 500 cells and every method of the check can take it. A
# simulation needs two seeds. Stand-ins that share cells count as one. A gap within the noise between seeds or datasets (evaluate/noise.py) decides nothing.
# Where a check names several methods, each is a clause of its own.

data: # the fields are those of selection.Data
  - &all-eight
    [pbmc-sorted, pbmc-3k, pancreas-celseq2, pancreas-fluidigm,
     tm-full-smartseq2, tm-full-10x, tm-lung-smartseq2, tm-lung-10x]
  - &intra
    experiment: intra
    paper: *all-eight
    real: *all-eight
    stand_ins: ["*"]
    least_datasets: 6
  - &inter
    experiment: inter
    paper: [pbmc, pancreas, tm-full, tm-lung, simulation-1]
    real: *all-eight
    across_studies: true # donors of one study can't stand in
    least_datasets: 3
  - &real-pairs {<<: *inter, paper: [pbmc, pancreas, tm-full, tm-lung]}
  - &aligned {<<: *real-pairs, experiment: aligned}
  - &pbmc {experiment: inter, paper: [pbmc], real: [pbmc-sorted, pbmc-3k]}
  - &genes
    experiment: genes
    paper: [pancreas]
    real: [pancreas-celseq2, pancreas-fluidigm]
    stand_ins: ["*"]
    levels: ["5000", "10000", "15000"]
    least_repeats: 2
    # The draw of genes strips shallow UMI data bare, and thinning UMIs is no sampling of reads.
    least_depth: 100000
  - &genes-at-any-depth {<<: *genes, least_depth: 0, least_repeats: 1}
  - &simulation-1 {experiment: inter, paper: [simulation-1], size: {cells: [2000], genes: 4000}}
  - &de-scale
    experiment: de_scale
    paper: [simulation-2]
    size: {cells: [2000], genes: 10000}
    levels: [low, low-moderate, moderate, high]
  # With fewer cells, 50 classes are also 50 rare types, which is another question.
  - &classes
    experiment: class_number
    paper: [simulation-3]
    size: {cells: [10000], genes: 20000}
    levels: ["10", "20", "30", "40", "50"]
    needs_paper: true
  - &rare
    experiment: rare_types
    paper: [simulation-4]
    size: {cells: [2000], genes: 10000}
    needs_paper: true
  - &one-out {<<: *simulation-1, experiment: unknown, levels: ["1"]}
  - &two-out {<<: *one-out, levels: ["2"]}
  - &scaling
    experiment: scaling
    paper: [simulation-5]
    size: {cells: [5000, 10000, 15000, 20000, 25000, 50000], genes: 20000}
    least_cells: 5000 # below that, start-up is most of the cost
    least_seeds: 1
    needs_packages: true
    any_levels: true
  - &largest {<<: *scaling, size: {cells: [50000], genes: 20000}, needs_paper: true, any_levels: false}

lists:
  - &best-five [Seurat, SingleR, CP, SingleCellNet, RPC]
  - &rejecting [Garnett, SCINA, scmap, CHETAH, scID]
  - &three-metrics [accuracy, ari, v_measure]

findings:
  H1:
    figure: huang-1
    finding: Within datasets, the best five are Seurat, SingleR, CP, SingleCellNet and RPC.
    published: These five lead on eight datasets (Figure 1A-C).
    rule: They take places 1 to 5 by score, in any order. Needs all ten methods and six real datasets.
    checks:
      - rule: places
        data: *intra
        expected: {Seurat: [1, 5], SingleR: [1, 5], CP: [1, 5], SingleCellNet: [1, 5], RPC: [1, 5]}
  H2:
    figure: huang-1
    finding: Within datasets, Seurat beats each of the other nine.
    published: P < 0.05 against nine methods, by paired Wilcoxon tests (Figure 1A-C).
    rule: >-
      Seurat is higher than all nine at an uncorrected, two-sided P < 0.05, on each of the three
      metrics. It fails if Seurat is behind one of them. Needs all ten methods and the paper's datasets.
    checks:
      - rule: beats
        data: *intra
        leader: Seurat
        count: 9
        alpha: 0.05
        unfair_on_stand_ins: >-
          the paper's datasets. Ours are small subsets with many types of a few cells, on which the paper
          itself finds Seurat weak (H19)
  H3:
    figure: huang-1
    finding: Most methods reach ARI > 0.9 on both lung datasets.
    published: ARI > 0.9 for most methods (Figure 1B).
    rule: Six or more pass 0.9 on both. Needs all ten methods and two Tabula Muris lung datasets.
    checks:
      - rule: above
        data:
          experiment: intra
          paper: &lungs [tm-lung-smartseq2, tm-lung-10x]
          real: *lungs
          stand_ins: [tm-lung*]
          least_datasets: 2
        metrics: [ari]
        threshold: 0.9
        each: dataset
        count: 6
  H4:
    figure: huang-1
    finding: SCINA, CHETAH and scmap do worse on full Tabula Muris than on its lung.
    published: Significantly lower metrics (Figure 1A-C).
    rule: Each loses score beyond the noise. Needs both lung datasets and both full ones.
    checks:
      - rule: loses
        data:
          experiment: intra
          paper: &mice [tm-full-smartseq2, tm-full-10x, tm-lung-smartseq2, tm-lung-10x]
          real: *mice
          stand_ins: [tm-full*, tm-lung*]
          least_datasets: 2 # each lung is a part of one full dataset
        methods: [SCINA, CHETAH, scmap]
        by: dataset
        start: tm-lung.*
        end: tm-full.*
  H5:
    figure: huang-1
    finding: Between datasets, the best three are Seurat, SingleR and CP, in that order.
    published: Places 1, 2 and 3 on five pairs (Figure 1D-F).
    rule: They take those places by score. Needs all ten methods and three independent pairs across studies.
    checks:
      - {rule: places, data: *inter, expected: {Seurat: [1], SingleR: [2], CP: [3]}}
  H6:
    figure: huang-1
    repaired: true
    finding: Seurat, SingleR and CP pass 0.96 on all three metrics on Simulation 1.
    published: All above 0.96 (Figure 1D-F).
    rule: All nine values are above 0.96. Needs the paper's size.
    checks:
      - rule: above
        data: {<<: *simulation-1, needs_paper: true}
        methods: [Seurat, SingleR, CP]
        metrics: *three-metrics
        threshold: 0.96
        each: dataset
  H7:
    figure: huang-1
    finding: Between datasets, scID, CHETAH, scmap and Garnett are among the lowest.
    published: Among the lowest on five pairs (Figure 1D-F).
    rule: >-
      Each is in the lower half by score. Needs all ten methods and three independent pairs across studies.
    checks:
      - rule: places
        data: *inter
        expected: {scID: [6, 10], CHETAH: [6, 10], scmap: [6, 10], Garnett: [6, 10]}
  H8:
    figure: huang-1
    finding: PBMC is the hardest pair; Seurat's ARI there is 0.76.
    published: The worst results of the real pairs; ARI 0.76 (Figure 1E).
    rule: >-
      PBMC has the lowest mean score of the real pairs (needs all ten methods and three pairs), and
      Seurat's ARI is within 0.05 of 0.76 (needs the paper's data).
    checks:
      - rule: hardest
        clause: PBMC is the hardest pair
        data: {<<: *real-pairs, across_studies: false}
        dataset: pbmc
      - rule: near
        clause: Seurat's ARI on PBMC is near 0.76
        data: {<<: *pbmc, needs_paper: true}
        methods: [Seurat]
        metric: ari
        value: 0.76
        within: 0.05
  H9:
    figure: huang-s3
    finding: Alignment helps few methods, and none then passes Seurat.
    published: Most did not benefit, and none exceeded Seurat on any metric (Figure S3).
    rule: >-
      Of the methods that can take aligned values (Seurat, SingleR, CP and RPC; the paper ran all
      ten), under half gain more than 0.01 in score, and after alignment Seurat is first on each
      metric. Needs three independent pairs across studies.
    checks:
      - {rule: helps_few, clause: Alignment helps few methods, data: *aligned, baseline: inter, margin: 0.01}
      - {rule: places, data: *aligned, metrics: *three-metrics, expected: {Seurat: [1]}}
  H10:
    figure: huang-2
    repaired: true
    finding: Every method gets worse as the DE scale falls.
    published: All ten decrease, by degrees that vary (Figure 2B).
    rule: >-
      From the highest scale to the lowest each loses score beyond the noise; the paper names no size.
      Needs all ten methods.
    checks:
      - &all-lose {rule: loses, data: {<<: *de-scale, levels: [low, high]}, by: level, start: high, end: low}
    changed: >-
      Any loss counted at first. The rule then asked each method to lose 0.05, and that margin was dropped
      after its result was seen. The first rule is taken here to be the one with the margin.
    first_checks: [{<<: *all-lose, more_than: 0.05, at_face_value: true}]
  H11:
    figure: huang-2
    repaired: true
    finding: Over the DE scales SingleR and RPC are first and second, above 0.9 on all three metrics.
    published: Places 1 and 2; all metrics above 0.9 (Figure 2B).
    rule: >-
      They take those places by score over the four scales (needs all ten methods), and pass 0.9 on
      each metric at each scale. Needs the paper's size.
    checks:
      - rule: places
        data: {<<: *de-scale, needs_paper: true}
        expected: {SingleR: [1], RPC: [2]}
      - rule: above
        data: {<<: *de-scale, needs_paper: true}
        methods: [SingleR, RPC]
        metrics: *three-metrics
        threshold: 0.9
        each: level
  H12:
    figure: huang-2
    repaired: true
    finding: At the lowest DE scale SingleCellNet is third, Seurat fourth, and Garnett fails.
    published: Places 3 and 4; no prediction from Garnett (Figure 2B).
    rule: >-
      They take those places by score (needs all ten methods and the paper's size). Garnett's clause is
      left undecided.
    checks:
      - &third-and-fourth
        rule: places
        data: &lowest {<<: *de-scale, levels: [low], needs_paper: true}
        expected: {SingleCellNet: [3], Seurat: [4]}
      - <<: &garnett-fails
          {rule: fails, clause: Garnett gives no result, data: *lowest, methods: [Garnett], each: level}
        unfair: >-
          Garnett at its own convergence threshold, 0.000001. We run it at a looser 0.001, and so it may
          finish where the paper's did not
    changed: Garnett's clause counted at first, and its failure refuted the whole finding.
    first_checks: [{<<: *third-and-fourth, at_face_value: true}, *garnett-fails]
  H13:
    figure: huang-2
    repaired: true
    finding: From 10 to 50 classes SingleR loses nothing and RPC stays second.
    published: No drop for SingleR; RPC second at every number (Figure 2C).
    rule: >-
      SingleR loses at most 0.01 in score, and RPC is second at each number (needs all ten methods).
      Needs the paper's size.
    checks:
      - rule: loses
        data: *classes
        methods: [SingleR]
        by: level
        start: "10"
        end: "50"
        at_most: 0.01
      - {rule: places, data: *classes, each: level, expected: {RPC: [2]}}
  H14:
    figure: huang-2
    repaired: true
    finding: Past 30 classes Seurat falls behind CP.
    published: >-
      Seurat third and CP fourth before 30 classes, "with small differences", and the reverse after
      (Figure 2C).
    rule: >-
      By score, Seurat is at most 0.01 behind CP at 10 and 20 classes, and is behind at 40 and 50. Needs
      the paper's size.
    checks:
      - &keeps-up
        rule: ahead
        clause: Seurat keeps up with CP at 10 and 20 classes
        data: {<<: *classes, levels: ["10", "20"]}
        methods: [Seurat, CP]
        first: Seurat
        second: CP
        margin: -0.01
      - &falls-behind
        rule: ahead
        clause: Seurat is behind CP at 40 and 50 classes
        data: {<<: *classes, levels: ["40", "50"]}
        methods: [Seurat, CP]
        first: CP
        second: Seurat
    changed: At first Seurat could not be behind CP at all at 10 and 20 classes. It may now be 0.01 behind.
    first_checks:
      - {<<: *keeps-up, margin: -0.000001, at_face_value: true} # a tie passes
      - {<<: *falls-behind, at_face_value: true}
  H15:
    figure: huang-2
    repaired: true
    finding: Garnett fails past 20 classes.
    published: No prediction at 30, 40 or 50 classes (Figure 2C).
    rule: It fails at 30, 40 and 50 classes, and not at 10 or 20. Needs the paper's size.
    checks:
      - rule: fails
        clause: Garnett works at 10 and 20 classes
        data: {<<: *classes, levels: ["10", "20"]}
        methods: [Garnett]
        each: level
        expected: false
      - rule: fails
        clause: Garnett gives no result at 30, 40 and 50 classes
        data: {<<: *classes, levels: ["30", "40", "50"]}
        methods: [Garnett]
        each: level
  H16:
    figure: huang-3
    finding: With 5,000 to 15,000 query genes, Seurat and SingleR keep ARI > 0.9.
    published: ARI > 0.9 at all three sizes (Figure 3B).
    rule: >-
      Both pass 0.9 at each size. Needs two draws from a real query with about 15,000 genes or more,
      sequenced as deeply as the paper's full-length reads.
    checks:
      - &keep-their-ari
        rule: above
        data: *genes
        methods: [Seurat, SingleR]
        metrics: [ari]
        threshold: 0.9
        each: level
    changed: &any-depth >-
      At first any real query could decide it. It now needs full-length reads like the paper's.
    first_checks: [{<<: *keep-their-ari, data: *genes-at-any-depth, at_face_value: true}]
  H17:
    figure: huang-3
    finding: Fewer reads disturb SingleCellNet and scID, and leave most others alone.
    published: These two perturbed, most others consistent (Figure 3D).
    rule: >-
      Over 25, 50 and 75% of the reads their scores range over more than 0.05, and those of five or
      more of the other eight don't. Needs all ten methods and two draws from a query of full-length
      reads. We thin counts; the paper sampled BAM files.
    checks:
      - &disturbed
        rule: disturbed
        data: {<<: *genes, experiment: reads, levels: &shares ["0.25", "0.5", "0.75"]}
        these: [SingleCellNet, scID]
        margin: 0.05
        steady: 5
    changed: *any-depth
    first_checks:
      - {<<: *disturbed, data: {<<: *genes-at-any-depth, experiment: reads, levels: *shares}, at_face_value: true}
  H18:
    figure: huang-4
    repaired: true
    finding: The best five pass 0.8 on every type of more than 50 cells.
    published: Accuracy over 0.8 (Figure 4B).
    rule: >-
      Each one's mean accuracy passes 0.8 on each group that averages more than 50 cells. Needs the
      paper's size.
    checks:
      - {rule: large_types_above, data: *rare, methods: *best-five, cells: 50, threshold: 0.8}
  H19:
    figure: huang-4
    repaired: true
    finding: At 50 cells or fewer Seurat and SingleCellNet drop; SingleR, CP and RPC hold.
    published: A drop for those two; the other three extremely robust (Figure 4B).
    rule: >-
      From the larger groups to the smaller, those two lose more than 0.05 in mean accuracy, and the
      other three don't. Needs the paper's size.
    checks:
      - rule: small_types_drop
        data: *rare
        methods: *best-five
        cells: 50
        these: [Seurat, SingleCellNet]
        margin: 0.05
  H20:
    figure: huang-4
    repaired: true
    finding: >-
      With a type left out, SCINA and scmap are above average on the rest, and SCINA rejects the
      missing type better than scmap.
    published: Both above the average of five methods; SCINA better at rejecting (Figure 4C-D).
    rule: &left-out-rule >-
      Both are above the mean of the five rejecting methods on each metric (needs all five), and
      SCINA gives no type to more of the missing cells than scmap does. Markers
      come from the full reference, less the missing type's list; in the repair they are found anew.
    checks:
      - &above-average {rule: above_average, data: *one-out, methods: *rejecting, these: [SCINA, scmap]}
      - &rejects-better
        rule: ahead
        clause: SCINA rejects more of the missing cells than scmap
        data: *one-out
        methods: [SCINA, scmap]
        first: SCINA
        second: scmap
        metric: unseen_rejected
    changed: &refitted >-
      At first the markers were found without the missing type. They now come from the full reference, as
      the paper's very probably did, which helps SCINA.
    first_checks:
      - {<<: *above-average, data: &one-refitted {<<: *one-out, experiment: unknown_refitted}, at_face_value: true}
      - {<<: *rejects-better, data: *one-refitted, at_face_value: true}
  H21:
    figure: huang-5
    finding: Of the best five, SingleCellNet and CP are the fastest and the smallest.
    published: These two lead on time and on memory (Figure 5).
    rule: >-
      Each is shown to cost less than Seurat and RPC, in the method's own time and in peak memory, on the
      tasks that all four finished. SingleR is left out, since today's package is a faster rewrite of the
      one that the paper timed. Needs the R packages, timed twice at each of two sizes of 5,000 cells or more.
    checks:
      - &cheapest
        rule: cheapest
        data: *scaling
        methods: [Seurat, CP, SingleCellNet, RPC]
        these: [SingleCellNet, CP]
        column: method_s
        least_sizes: 2
      - {<<: *cheapest, column: peak_mb}
  H22:
    figure: huang-5
    finding: Near 50,000 cells RPC takes about 6 h and Seurat about 100 GB.
    published: 6 h and 100 GB as the size goes "beyond 50,000 cells" (Figure 5).
    rule: >-
      Each is within a factor of 2, since machines differ; a lower cost decides nothing. Needs the R
      packages at 50,000 cells and 20,000 genes.
    checks:
      - &costs-about
        rule: costs_about
        clause: RPC takes about 6 h
        data: *largest
        methods: [RPC]
        cells: 50000
        column: method_s
        value: 21600
        factor: 2
      - {<<: *costs-about, clause: Seurat takes about 100 GB, methods: [Seurat], column: peak_mb, value: 100000}
  H23:
    figure: huang-1
    finding: Within datasets, SingleR is second, and beats six methods significantly.
    published: Place 2; P < 0.05 against six methods (Figure 1A-C).
    rule: >-
      It is second by score, and higher than six or more at an uncorrected, two-sided P < 0.05 on
      each metric. Needs all ten methods and six real datasets.
    checks:
      - {rule: places, data: *intra, expected: {SingleR: [2]}}
      - {rule: beats, clause: SingleR beats six methods, data: *intra, leader: SingleR, count: 6, alpha: 0.05}
  H24:
    figure: huang-1
    finding: Between datasets, RPC is fourth and SingleCellNet falls to sixth.
    published: Places 4 and 6 (Figure 1D-F).
    rule: >-
      They take those places by score. Needs all ten methods and all four real pairs, since the paper
      puts the fall down to full Tabula Muris.
    checks:
      - rule: places
        data: {<<: *inter, least_datasets: 4, across_studies: false}
        expected: {RPC: [4], SingleCellNet: [6]}
  H25:
    figure: huang-1
    finding: Garnett fails on full Tabula Muris.
    published: No prediction on either dataset (Figure 1A-C).
    rule: It fails most folds of each. Needs both full datasets.
    checks:
      - rule: fails
        data:
          experiment: intra
          paper: &full [tm-full-smartseq2, tm-full-10x]
          real: *full
          stand_ins: [tm-full*]
          least_datasets: 2
        methods: [Garnett]
        each: dataset
  H26:
    figure: huang-3
    finding: Garnett, scID and scmap get worse as genes are removed; SCINA fails at 5,000.
    published: >-
      These three "more susceptible", since their scores fall; no result from SCINA at 5,000 genes
      (Figure 3B).
    rule: >-
      From 15,000 to 5,000 genes each loses score beyond the noise, and SCINA fails most of its runs at
      5,000. Needs the same data as H16.
    checks:
      - &three-lose
        {rule: loses, data: *genes, methods: [Garnett, scID, scmap], by: level, start: "15000", end: "5000"}
      - &scina-fails
        rule: fails
        clause: SCINA gives no result at 5,000 genes
        data: {<<: *genes, levels: ["5000"]}
        methods: [SCINA]
        each: level
    changed: >-
      At first these three had to lose the most of nine methods, on any real query. They now need only get
      worse, on full-length reads like the paper's.
    first_checks:
      - &three-lose-at-first {<<: *three-lose, data: *genes-at-any-depth, at_face_value: true}
      - <<: *three-lose-at-first
        methods: [Seurat, SingleR, CP, RPC, SingleCellNet, scmap, CHETAH, scID, Garnett]
        most: [Garnett, scID, scmap]
      - {<<: *scina-fails, data: {<<: *genes-at-any-depth, levels: ["5000"]}}
  H27:
    figure: confusion
    finding: >-
      On PBMC the best five confuse CD4 with CD8 T cells, and dendritic cells with CD14 monocytes.
    published: The main confusions of all five (Figure S2).
    rule: >-
      For both pairs of types, each method gives 5% or more of one type the other's name. Needs a
      PBMC pair with those types in both its reference and its query.
    checks:
      - &confuses
        rule: confuses
        data: {<<: *pbmc, paper: [pbmc, pbmc-dendritic]}
        methods: *best-five
        kinds: {CD4 T cells: 'cd4(?!\d)', CD8 T cells: 'cd8(?!\d)'}
        share: 0.05
      - <<: *confuses
        kinds: {dendritic cells: 'dendritic|\bdc\b', CD14 monocytes: cd14}
        unfair_on_stand_ins: >-
          the paper's reference. A share of 5% can't be measured on the few dendritic cells of our stand-ins
  H28:
    figure: huang-s5
    repaired: true
    finding: >-
      With two types left out too, SCINA and scmap are above average on the rest, and SCINA rejects
      the missing types better than scmap.
    published: Results like those with one type left out (Figure S5).
    rule: *left-out-rule
    checks:
      - {<<: *above-average, data: *two-out}
      - {<<: *rejects-better, data: *two-out}
    changed: *refitted
    first_checks:
      - {<<: *above-average, data: &two-refitted {<<: *two-out, experiment: unknown_refitted}, at_face_value: true}
      - {<<: *rejects-better, data: *two-refitted, at_face_value: true}
