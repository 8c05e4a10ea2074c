# ATK 26.5 applies the MERE/MARE rule under both of these names.
version: 1
standards:
  default: mere_mare
  single_bm: mere_mare
