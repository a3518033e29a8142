"""What is written beside each line."""

import pytest

from tests.playground.reading import by_line, lines, run


def test_eager_lines_show_what_they_name_print_and_return():
    code = """\
def halves(x, axis=1):
    return tf.split(x, 2, axis)
x = tf.ones([2, 4],
            tf.int64)
left, right = halves(x)
print("sum", tf.reduce_sum(left, 0))
left.numpy()
"""
    assert lines(code) == {
        1: ["x int64 [2, 4]"],
        2: ["returns[0] int64 [2, 2]", "returns[1] int64 [2, 2]"],
        3: ["x int64 [2, 4]"],
        5: ["left int64 [2, 2]", "right int64 [2, 2]"],
        6: ["tf.reduce_sum(left, 0) int64 [2]"],
        7: ["left.numpy() NumPy int64 [2, 2]"],
    }


def test_a_session_gives_dynamic_shapes_to_the_lines_that_built_the_graph():
    code = """\
x = tf.placeholder(tf.float32)
x.set_shape([None, 2])
y = tf.reshape(x, [-1])
unused = x * 2
with tf.Session() as sess:
    for rows in (1, 3):
        sess.run(y, {x: np.ones([rows, 2], np.float)})
"""
    found = lines(code)
    assert found[1] == ["x float32 static unknown rank dynamic [1, 2] [3, 2]"]
    assert found[2] == ["x float32 static [None, 2] dynamic [1, 2] [3, 2]"]
    assert found[3] == ["y float32 static [None] dynamic [2] [6]"]
    assert found[4] == ["unused float32 static [None, 2] dynamic not seen"]


def test_each_branch_and_loop_of_a_converted_function_has_its_own_shapes():
    code = """\
@tf.function(input_signature=[tf.TensorSpec([None])])
def f(x):
    if x[0] > 0:
        head = x[:1]
        return head
    for i in tf.range(2):
        x = x + tf.cast(i, x.dtype)
    return tf.tile(x, [2])
f([1.0, 2.0])
f([-1.0, 2.0, 3.0])
"""
    found = lines(code)
    assert found[1] == ["x float32 static [None] dynamic [2] [3]"]
    assert found[4] == ["head float32 static [None] dynamic [1]"]
    assert found[5] == ["returns float32 static [None] dynamic [1]"]
    assert found[6] == ["i int32 static [] dynamic []"]
    assert found[7] == ["x float32 static [None] dynamic [3]"]
    assert found[8] == ["returns float32 static [None] dynamic [6]"]


def test_each_trace_is_shown_and_drawn_even_for_a_function_called_shapes():
    code = "@tf.function\ndef shapes(x):\n    return x + x\nshapes(tf.ones([1]))\nshapes(tf.range(2))"
    findings = run(code).runs[0]
    assert by_line(findings)[3] == [
        "returns float32 static [1] dynamic [1]",
        "returns int32 static [2] dynamic [2]",
    ]
    titles = [graph.title for graph in findings.graphs if not graph.is_eager]
    assert titles == ["Trace of shapes", "Trace of shapes (number 2)"]


def test_a_loop_lists_its_first_shapes_and_its_last_and_is_counted():
    findings = run("for n in range(50):\n    x = tf.zeros(\n        [n])\n").runs[0]
    assert by_line(findings) == {2: ["x float32 [0] [1] [2] … [49]"]}
    assert findings.lines[2].runs == 50


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("x = tf.ones(1)\nif False: x = 2", {1: ["x float32 [1]"]}),
        ("x = tf.ones(1)\nfor x in []:\n    pass", {1: ["x float32 [1]"]}),
        (
            "x = tf.ones(1)\ntry:\n    x = next(iter([]))\nexcept StopIteration:\n    pass",
            {1: ["x float32 [1]"]},
        ),
        ("for n in (1, 2): x = tf.ones(n)", {1: ["x float32 [1] [2]"]}),
        ("x = tf.ones(1)\ndef f(x): return 0", {1: ["x float32 [1]"]}),
        (
            "def f():\n    with tf.name_scope('a'):\n        return tf.ones(1)\n_ = f()",
            {3: ["returns float32 [1]"]},
        ),
        ("def f():\n    global x\n    x = tf.ones(1)\nf()", {3: ["x float32 [1]"]}),
        (
            "class A:\n    def __init__(self):\n        self.w = tf.Variable(1)\nA();",
            {3: ["self.w variable int32 []"]},
        ),
        ("x = tf.ragged.constant([[1], [2, 3]])", {1: ["x RaggedTensor int32 static [2, None]"]}),
        ("xs = [x for x in tf.data.Dataset.range(3).batch(2)]", {1: ["xs[0] int64 [2]", "xs[1] int64 [1]"]}),
    ],
)
def test_a_line_shows_only_what_it_did(code, expected):
    assert lines(code) == expected


def test_a_gradient_that_is_none_is_shown():
    code = "x = tf.ones(1)\nwith tf.GradientTape() as tape:\n    y = x * x\ng = tape.gradient(y, x)"
    assert lines(code)[4] == ["g is None"]


def test_keras_shows_each_layer_and_the_batches_of_fit():
    code = """\
class Twice(keras.layers.Layer):
    def call(self, x):
        return tf.concat([x, x], 1)
model = keras.Sequential([keras.Input([3]), Twice(), keras.layers.Dense(1)])
model.compile("sgd", "mse")
model.fit(np.ones([4, 3]), np.ones([4, 1]), batch_size=2, verbose=0)
"""
    found = lines(code)
    assert found[3] == ["returns float32 static [2, 6] dynamic [2, 6]"]
    assert found[4] == [
        "model: twice Keras float32 static [None, 6]",
        "model: dense Keras float32 static [None, 1]",
    ]


def test_an_error_keeps_the_lines_before_it():
    findings = run("x = tf.ones([2, 3])\nprint('so far')\nx = x @ x\nz = x").runs[0]
    assert by_line(findings) == {1: ["x float32 [2, 3]"]}
    assert (findings.failure.kind, findings.failure.lines) == ("InvalidArgumentError", [3])
    assert str(findings.printed) == "so far\n"


@pytest.mark.parametrize(
    "code",
    [
        "x = tf.placeholder(tf.float32, [None])\ny = tf.reshape(x, [2])\ntf.Session().run(y, {x: [1, 2, 3]})",
        "def f(x):\n    return tf.reshape(x, [2])\n"
        "tf.function(f, input_signature=[tf.TensorSpec([None])])([1.0, 2.0, 3.0])",
    ],
)
def test_an_op_that_fails_in_a_run_names_its_line_and_shows_its_input(code):
    findings = run(code).runs[0]
    assert (findings.failure.lines, findings.failure.op_line) == ([3], 2)
    assert by_line(findings)[1] == ["x float32 static [None] dynamic [3]"]


def test_eager_ops_are_joined_by_their_tensors():
    code = "w = tf.Variable([1.0])\nx = tf.constant([2.0])\nfor _ in range(9):\n    y = tf.exp(x) * w"
    (graph,) = run(code).runs[0].graphs
    labels = [node.name or node.type for node in graph.nodes]
    edges = {label: [labels[row] for row in node.inputs] for label, node in zip(labels, graph.nodes)}
    assert edges == {"x": [], "Exp": ["x"], "w": [], "ReadVariableOp": ["w"], "y": ["Exp", "ReadVariableOp"]}
    assert len(graph.nodes) == 5
