celltypist:
  python: "annobench.methods.celltypist_model:annotate"
  params: {reject: false}
  tool: celltypist
  random: false
  probabilities: true
  packages: [celltypist]
  min_types: 2
  citation: "Domínguez Conde et al. 2022, Science 376:eabl5197"
