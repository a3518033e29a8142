"""Make an assignment: its notebooks, and its exports to other graders."""
