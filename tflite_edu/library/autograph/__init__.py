"""AutoGraph: Python's `if`, `while` and `for` become branches and loops of a graph.

`conversion` has diastatic-malt rewrite a function's source, so that each statement calls a function of
`statements` or `expressions`. That function looks at the value: for a tensor it builds a node, and for a
Python value it does what Python would. `calls` converts whatever the code calls in its turn.
"""
