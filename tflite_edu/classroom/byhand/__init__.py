"""Marking by hand. Its files are in OUT/marking, and an assistant needs no others.

answers    what there is to mark, which `grade` writes
log        each marker's entries, which are only ever added to
handmarks  the marks and rubrics that those entries come to
sitting    one marker's view of all three
server     the page, whose files are in static/
"""
