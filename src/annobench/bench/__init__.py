"""The workflow: studies that compare methods on labelled cells. The library does not need it."""
