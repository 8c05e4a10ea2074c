"""A run spread over a Ray cluster. Ray places the work, carries it, and repeats what a lost node had."""
