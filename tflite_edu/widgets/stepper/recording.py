"""One run of a graph, as plain JSON. A page can step through it long after the graph is gone."""

from typing import Literal, TypedDict

VERSION = 1


class Edge(TypedDict):
    name: str
    dtype: str
    static: str
    actual: str  # Empty if the run did not produce it.
    value: str
    unknowns: list[str]  # Why the static shape is not complete.


class Node(TypedDict):
    name: str
    type: str
    role: Literal["runs", "fed", "pruned"]
    fetched: bool
    inputs: list[list[int]]  # A node's row, and the index of its output.
    waits_for: list[int]
    outputs: list[Edge]
    code: str


class Frame(TypedDict):
    row: int
    gradient: Edge | None  # Set on the way back.
    says: str


class Failure(TypedDict):
    row: int
    kind: str
    message: str


class Recording(TypedDict):
    version: int
    nodes: list[Node]
    steps: list[Frame]  # If there is a failure, it is the last.
    failure: Failure | None
    pruned: int  # Including those that `nodes` leaves out.
    variables: str  # Where their values came from.
