"""What is written in ops and imported on first use: AutoGraph, loops, ragged tensors, modules, checks."""
