majority:
  python: "annobench.methods.controls:majority"
  tool: majority
  implementation: control
  takes_aligned: true

random:
  python: "annobench.methods.controls:random"
  tool: random
  implementation: control
  takes_aligned: true
