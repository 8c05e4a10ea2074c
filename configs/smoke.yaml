# A quick look at a large tree: a few small cases from each file.
version: 1
first: 5
max_elements: 65536
timeout: 60
