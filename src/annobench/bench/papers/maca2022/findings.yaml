# The findings of Xu et al. 2022, doi:10.1093/bioinformatics/btab840. A rule that is changed after its
# results were seen must say so in `changed`, and keep its earlier checks in `first_checks`.
#
# "MACA" is maca-released, with PanglaoDB of 2020 unless said otherwise. Where the paper gives no number, a
# change counts above 0.05. "Six datasets" are the paper's own if the study has them all, and
# otherwise at least six others, each with 1,000 cells and 10,000 genes or more. On those others,
# a mean gap within the noise between datasets decides nothing.
#
# SCINA is left out of M3, M4 and M7. The package stops on PanglaoDB's lists as they are, and neither the
# paper nor its repository says how the authors prepared them. With empty lists dropped it reports over
# 100 types, where the paper has 14 to 41, so ours is not the SCINA that they ran.

findings:
  M1:
    figure: maca-table-1
    finding: PlinerScore with PanglaoDB is the best of the eight settings, or tied for it, on each dataset.
    published: Best or tied in ARI and NMI on 6 of 6 datasets.
    rule: On each of six datasets, no other setting is higher in ARI or NMI at two decimals. Each is a clause.
    checks:
      - rule: best_setting
        unfair: the authors' own code for the other three scores. Ours are our reading of the paper's words
  M2:
    figure: maca-table-1
    finding: The ARI, NMI and type counts of Table 1, cell by cell.
    published: Table 1; MACA's ARI is 0.95, 0.92, 0.90, 0.71, 0.61 and 0.45.
    rule: >-
      On the paper's six datasets in full, every published ARI and NMI is met within 0.05, and every
      number of types within a quarter.
    checks: [{rule: table_1_agrees, margin: 0.05, types_margin: 0.25}]
  M3:
    figure: maca-table-1
    finding: MACA beats SCINA, CellAssign, Cell-ID and scCATCH.
    published: >-
      Mean ARI 0.76, against 0.50 (SCINA), 0.37 (CellAssign), 0.36 (Cell-ID) and 0.47 (scCATCH at its
      best); on lung, scCATCH is higher.
    rule: >-
      Over six datasets (five for CellAssign), MACA's mean ARI and mean NMI are above each rival's,
      scCATCH at its best. SCINA is left out, since the paper does not say how it was run.
    checks:
      # In the paper CellAssign failed on one dataset.
      - {rule: beats, clause: MACA beats CellAssign, rival: CellAssign, least: 5}
      - {rule: beats, clause: MACA beats Cell-ID, rival: Cell-ID}
      - {rule: beats, clause: MACA beats scCATCH, rival: scCATCH}
  M4:
    figure: maca-table-1
    finding: MACA and scCATCH report about as many types as the authors; Cell-ID reports the most.
    published: The authors have 5 to 14 types, MACA 6 to 13, scCATCH 3 to 16 and Cell-ID 33 to 63.
    rule: >-
      On more than half of six datasets, MACA and scCATCH at its best are each within a factor of two
      of the authors, and Cell-ID has more types than every other method that ran. SCINA is left out,
      since the paper does not say how it was run.
    checks:
      - &maca-near {rule: types_like_authors, clause: MACA is near the authors, name: MACA, factor: 2}
      - &sccatch-near {rule: types_like_authors, clause: scCATCH is near the authors, name: scCATCH, factor: 2}
      - &most {rule: most_types, clause: Cell-ID reports the most, name: Cell-ID, without: [SCINA]}
    changed: SCINA counted at first, and is now left out.
    first_checks: [*maca-near, *sccatch-near, {<<: *most, without: []}]
  M5:
    figure: maca-consensus
    finding: Consensus thresholds from 0.2 to 0.8 change MACA's scores little.
    published: '"Quite robust" on six datasets.'
    rule: On each of six datasets, ARI and NMI each span at most 0.05 from threshold 0.2 to 0.8. Each is a clause.
    checks: [{rule: threshold_matters_little, lowest: 0.2, highest: 0.8, margin: 0.05}]
  M6:
    figure: maca-time-memory
    finding: MACA is the fastest of the five, under 2 min for 20,000 cells.
    published: Under 1 min for about 3,000 cells and under 2 min for 20,000, on 16 cores.
    rule: >-
      With the five original packages in fresh processes, MACA is the fastest on each dataset, and
      takes under 120 s on one of about 20,000 cells. Ports can't decide it.
    checks: [{rule: maca_is_fastest, cells: 19000, seconds: 120}]
  M7:
    figure: maca-svm
    finding: An SVM learns MACA's labels better than the other methods' labels (5-fold).
    published: '"Higher mean of accuracies than other methods".'
    rule: >-
      Over six datasets (five for CellAssign), the mean accuracy on MACA's labels is above that on
      each rival's. SCINA is left out, since the paper does not say how it was run.
    checks:
      - {rule: easier_to_learn, clause: Better than CellAssign's, rival: CellAssign, least: 5}
      - {rule: easier_to_learn, clause: Better than Cell-ID's, rival: Cell-ID}
      - {rule: easier_to_learn, clause: Better than scCATCH's, rival: scCATCH}
  M8:
    figure: maca-resolution
    finding: NMI moves less than ARI when the authors' labels get finer.
    published: Kidney, with 5, 29 and 50 types.
    rule: >-
      NMI spans less than ARI on every dataset that has labels at three resolutions or more. A gap of
      0.05 or less decides nothing.
    checks: [{rule: nmi_moves_less, least_levels: 3, margin: 0.05}]
    changed: Any gap counted at first. The margin of 0.05 was added after a gap of 0.004 was seen.
    first_checks: [{rule: nmi_moves_less, least_levels: 3, margin: 0}]
  M9:
    figure: maca-composition
    finding: "Five pancreas studies together: ARI 0.929, NMI 0.908."
    published: ARI 0.929, NMI 0.908.
    rule: Both within 0.05, on the five studies in full.
    checks: [{rule: scores_agree, entry: panc8, ari: 0.929, nmi: 0.908, margin: 0.05}]
  M10:
    figure: maca-parts
    finding: "Heart, about 80,000 nuclei a chamber: under 6 min each, mean ARI 0.63 and NMI 0.76."
    published: Under 360 s a chamber on 16 cores; mean ARI 0.63, NMI 0.76.
    rule: On the heart's four chambers, each takes under 360 s, and both means are within 0.05.
    checks:
      - {rule: parts_agree, entry: tucker-heart, parts: 4, seconds: 360, ari: 0.63, nmi: 0.76,
         margin: 0.05}
  M11:
    figure: maca-composition
    finding: PBMC composition is alike on every platform but CEL-Seq2.
    published: '"Similar cellular components" on nine platforms, except CEL-Seq2.'
    rule: >-
      On Ding's PBMCs in full, CEL-Seq2 alone differs from the platforms' mean composition by more
      than a fifth of its cells (total variation distance).
    checks: [{rule: one_group_differs, entry: ding-pbmc, group: CEL-Seq2, distance: 0.2}]
  M12:
    figure: maca-votes
    finding: Keeping cells with 7 of 9 votes raises the scores and keeps most cells.
    published: The paper suggests 7 of 9; this is our reading of why.
    rule: Over six datasets the mean ARI and NMI rise, and each dataset keeps more than half its cells.
    checks:
      - rule: votes_help
        min_votes: 7
        unfair: a claim by the paper. It suggests 7 of 9 votes, and this finding is only our reading of why
  M13:
    figure: maca-consensus
    finding: A consensus threshold of 0.9 lowers the scores on two of the six datasets.
    published: ARI and NMI drop on 2 of 6 datasets.
    rule: >-
      On exactly two of the paper's six datasets in full, ARI and NMI are both lower than at 0.5, one
      of them by more than 0.05.
    checks: [{rule: strict_threshold_hurts, threshold: 0.9, usual: 0.5, datasets: 2, margin: 0.05}]
  M14:
    figure: maca-markers-expressed
    finding: Most PanglaoDB types have up to 60 markers expressed; most CellMarker types have under 10.
    published: Most have 0 to 60 (PanglaoDB) and under 10 (CellMarker).
    rule: >-
      More than half of all the database's types, whatever their size, on each dataset with 1,000 cells and
      10,000 genes or more. One such dataset is enough.
    checks:
      - &panglaodb {rule: few_markers, clause: Most PanglaoDB types have up to 60, database: PanglaoDB, most: 60}
      - &cellmarker {rule: few_markers, clause: Most CellMarker types have under 10, database: CellMarker, most: 9}
    changed: At first it counted only the types that a method is given, which list 5 to 300 markers.
    first_checks: [{<<: *panglaodb, listed: [5, 300]}, {<<: *cellmarker, listed: [5, 300]}]
  M15:
    figure: maca-time-memory
    finding: CellAssign is the slowest, and runs out of 64 GB past 20,000 cells.
    published: Slowest of the five; failed past 20,000 cells with 64 GB.
    rule: >-
      With the five original packages in fresh processes, CellAssign is the slowest on each dataset,
      and runs out of 64 GB on one of about 20,000 cells. Ports can't decide it.
    checks: [{rule: cellassign_is_slowest, cells: 19000, memory_mb: 60000}]
