"""Each hypothesis takes the evidence, and gives a finding if the evidence bears it out."""
