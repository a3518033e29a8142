"""Add a term's assignments up, from the folders that `grade` wrote.

sheets   reads one such folder
linking  tells which rows are one student's
totals   weighs them
report   says who is falling behind, and what to teach again
writing  takes a term through those four
"""
