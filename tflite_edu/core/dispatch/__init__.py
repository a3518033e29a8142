"""The way from a call of an op to its result: computed at once, or added to a graph."""
