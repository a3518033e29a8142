"""Turn what an answer did into marks, and marks into a grade."""
