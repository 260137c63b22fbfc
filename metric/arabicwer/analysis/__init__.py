"""What derives from counts and alignments: sweeps, intervals, ablations, explanations and comparisons."""
