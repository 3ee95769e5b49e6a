majority:
  python: "annobench.methods.controls:majority"
  tool: majority
  random: false
  probabilities: false
  implementation: control
  takes_aligned: true

random:
  python: "annobench.methods.controls:random"
  tool: random
  random: true
  probabilities: false
  implementation: control
  takes_aligned: true
