"""Run a student's code in another process, within limits."""
