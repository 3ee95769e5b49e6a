run:
  experiments: [league]
  pairs: [travaglini-to-sapiens, kidney-1-to-kidney-2]
