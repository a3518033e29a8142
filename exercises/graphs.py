"""Graphs and names"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import BuildGraph, Predict, Repair, mistake, question
from tflite_edu.locale import tr

OP_NOT_TENSOR = "That is the name of the op. A tensor's name also says which output it is."


class NameTheTensor(Predict):
    """Name the tensor

    Give each name as a string, such as `"add:0"`. In this exercise, `tf` is release 1.15. So each piece of
    code starts with an empty default graph, and needs no `as_default()` block.
    """

    release = "1.15"
    hints = [
        "A tensor's name is its op's name, a colon, and which output it is, counting from 0.",
        "A name that is already in use gets `_1`. A scope is a prefix, with a slash.",
    ]

    @question("value", mistakes={"speed:0": "The graph cannot see Python's names.", "Const": OP_NOT_TENSOR})
    def no_name_given():
        """With no `name=`, a constant is called `Const`."""
        speed = tf.constant(3.0)
        return speed.name

    @question(
        "value",
        mistakes={
            "x:1": "The number after the colon counts one op's outputs. These are two ops.",
            "x_1": OP_NOT_TENSOR,
            "x:0": "That name belongs to the first constant, which is still in the graph.",
        },
    )
    def name_taken():
        """The second op is `x_1`, and this is its only output."""
        tf.constant(1, name="x")
        return tf.constant(2, name="x").name

    @question("value", mistakes={"u_1:0": "There is only one op here, with two outputs."})
    def second_output():
        """Both tensors come from the op `u`, and this is output number 1."""
        return tf.unique([5, 5, 6], name="u")[1].name

    @question(
        "value",
        mistakes={"inner/x_1:0": "With its prefix, this name is not in use yet.", "inner/x": OP_NOT_TENSOR},
    )
    def in_a_scope():
        """`inner/x` is a different name from `x`."""
        tf.constant(1, name="x")
        with tf.name_scope("inner"):
            second = tf.constant(2, name="x")
        return second.name


class CountTheOps(Predict):
    """Count the ops

    In this exercise, `tf` is release 1.15. Each piece of code starts with an empty default graph, and returns
    the number of ops in it. Give the number.
    """

    release = "1.15"
    hints = [
        "Every constant is an op, and a Python number in a sum becomes a constant.",
        "Ops are never removed or shared, and each goes into the graph that is the default at the time.",
    ]

    @question("value", mistakes={2: "The Python number 1 becomes an op too."})
    def with_a_number():
        """Two constants and an addition."""
        tf.constant(5) + 1
        return len(tf.get_default_graph().get_operations())

    @question("value", mistakes={2: "Each round of the loop adds a new op."})
    def in_a_loop():
        """One constant and four multiplications."""
        x = tf.constant(2)
        for _ in range(4):
            x = x * x
        return len(tf.get_default_graph().get_operations())

    @question("value", mistakes={3: "Which graph do the ops inside the `with` block go into?"})
    def another_graph():
        """Two of the constants went into the other graph."""
        tf.constant(1)
        with tf.Graph().as_default():
            tf.constant(2)
            tf.constant(3)
        return len(tf.get_default_graph().get_operations())


class FindByName(Repair):
    """Find it by name

    In this exercise, `tf` is release 1.15. The loop adds three ops to the graph, and keeps none of their
    outputs. Do not change it. `op_name` is the name of one of those ops, such as `"distinct_1"`. The last
    line should find the output of that op which holds the *positions*. Repair it.
    """

    release = "1.15"
    hints = [
        "`op_name` is the name of an op. What does the name of a tensor look like?",
        "`tf.unique` gives the values first and the positions second. Outputs are counted from 0.",
    ]

    def inputs(rng):
        for op_name in ["distinct", "distinct_1", "distinct_2"]:
            yield {"x": rng.permutation(np.int32([11, 11, 12, 25, 130])), "op_name": op_name}

    def starter(x, op_name):
        for unit in [1, 10, 100]:
            tf.unique(x // unit, name="distinct")
        return tf.get_default_graph().get_tensor_by_name(op_name)

    def solution(x, op_name):
        for unit in [1, 10, 100]:
            tf.unique(x // unit, name="distinct")
        return tf.get_default_graph().get_tensor_by_name(op_name + ":1")

    def method(did, x, op_name):
        if sum(step.type == "Unique" and not step.ran for step in did.steps) != 3:
            return tr("Do not change the loop. Find one of its three ops by name.")
        return None

    @mistake("These are the distinct values, which are output 0. The positions are the next output.")
    def first_output(x, op_name):
        for unit in [1, 10, 100]:
            tf.unique(x // unit, name="distinct")
        return tf.get_default_graph().get_tensor_by_name(op_name + ":0")

    @mistake("These are the positions that the first op gives, whichever op `op_name` asks for.")
    def ignores_the_name(x, op_name):
        return tf.unique(x)[1]


class OneGraph(Repair):
    """Tensors from two graphs

    In this exercise, `tf` is release 1.15. `price` is a symbolic float32 tensor in the default graph. This
    function should return it with 20 per cent added, but TensorFlow refuses the multiplication. Repair it.
    """

    difficulty = "medium"
    release = "1.15"
    placeholders = {"price": [None]}
    hints = [
        "`tf.Graph()` makes a new, empty graph each time. Is `price` in that one?",
        "Make the constant in the graph that `price` is in. That is `price.graph`, and also the default.",
    ]

    def inputs(rng):
        for size in [2, 4]:
            yield {"price": rng.integers(1, 10, size).astype(np.float32) * 5}
        yield {"price": np.float32([0.99, 12.5, 0])}

    def starter(price):
        with tf.Graph().as_default():
            markup = tf.constant(1.2, name="markup")
        return tf.multiply(price, markup)

    def solution(price):
        markup = tf.constant(1.2, name="markup")
        return tf.multiply(price, markup)

    @mistake("That is the 20 per cent alone. The result should include the price as well.")
    def only_the_extra(price):
        return price * 0.2


class FreePostage(BuildGraph):
    """A choice in the graph

    Postage costs 4, but is free for an order of 50 or more. `order` is a symbolic float32 scalar. Return a
    tensor for the amount to pay, with the postage. As in a `tf.Graph`, Python's `if` is not rewritten here.
    """

    difficulty = "medium"
    release = "2.21"
    earlier_release = "1.15"
    placeholders = {"order": []}
    hints = [
        "Python's `if` would have to decide while the graph is built, before `order` has a value.",
        "Compute both amounts, and let `tf.where` choose between them.",
    ]

    def inputs(rng):
        for order in [rng.integers(1, 46), rng.integers(51, 99), 50, 48, 49.99]:
            yield {"order": np.float32(order)}

    def starter(order):
        return ...

    def solution(order):
        return tf.where(order >= 50, order, order + 4)

    @mistake(
        "`if` and `and` need to know now whether a tensor is true, but `order` has no value yet. Make the "
        "choice an op."
    )
    def python_if(order):
        return order if order >= 50 else order + 4

    @mistake("An order of exactly 50 is free of postage too.")
    def strictly_more(order):
        return tf.where(order > 50, order, order + 4)

    @mistake(
        "This charges postage on the large orders, and not on the small ones. `tf.where` gives its second "
        "argument where the condition holds."
    )
    def swapped(order):
        return tf.where(order >= 50, order + 4, order)


class WhatItNeeds(Repair):
    """Everything that it depends on

    In this exercise, `tf` is release 1.15. The first lines build a graph of sums. Do not change them.
    `result` needs only some of those sums, but the last line lists every op in the graph.

    Search backwards from `result`, as the chapter did from `volume`. Return the names of the ops that
    `result` needs, including its own op. Give each name once, in a list in the order of Python's `sorted`.
    """

    difficulty = "hard"
    release = "1.15"
    hints = [
        "`result.op` is an op, `op.inputs` are tensors, and each of those has an `.op` again.",
        "Keep a list of ops still to visit and a set of the names seen. Continue until the list is empty.",
    ]

    def inputs(rng):
        yield {"pairs": [[0, 0], [0, 0], [1, 1]]}
        yield {"pairs": [[0, 0], [0, 0], [1, 2], [0, 1], [2, 3], [0, 5]]}
        yield {"pairs": [rng.integers(0, made, 2).tolist() for made in range(1, 9)]}
        yield {"pairs": [[last // 2, last] for last in range(12)]}

    def starter(pairs):
        tensors = [tf.constant(1.0, name="start")]
        for left, right in pairs:
            tensors.append(tf.add(tensors[left], tensors[right], name="sum"))
        result = tensors[-1]

        return sorted(op.name for op in result.graph.get_operations())

    def solution(pairs):
        tensors = [tf.constant(1.0, name="start")]
        for left, right in pairs:
            tensors.append(tf.add(tensors[left], tensors[right], name="sum"))
        result = tensors[-1]

        seen, waiting = set(), [result.op]
        while waiting:
            op = waiting.pop()
            if op.name not in seen:
                seen.add(op.name)
                waiting.extend(tensor.op for tensor in op.inputs)
        return sorted(seen)

    @mistake("This goes back one step. The inputs have inputs of their own.")
    def one_step(pairs):
        tensors = [tf.constant(1.0, name="start")]
        for left, right in pairs:
            tensors.append(tf.add(tensors[left], tensors[right], name="sum"))
        result = tensors[-1]
        return sorted({result.op.name} | {tensor.op.name for tensor in result.op.inputs})
