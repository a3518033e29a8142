import json
from types import SimpleNamespace

import numpy as np
import pytest
from bs4 import BeautifulSoup

import tflite_edu
from tests.widgets.reading import text
from tflite_edu import widgets
from tflite_edu.widgets.explorers import respond


@pytest.fixture(params=["1.15", "2.21"])
def tf(request):
    with tflite_edu.release(request.param), tflite_edu.Graph().as_default():
        yield tflite_edu.compat.v1


@pytest.fixture
def model(tf):
    x, y = (tf.placeholder(tf.float32, [None, 2], name) for name in "xy")
    w = tf.Variable([1.0, 2.0], name="w")
    h = tf.multiply(x, w, "h")
    loss = tf.reduce_sum(tf.multiply(h, tf.add(h, y, "sum"), "product"), name="loss")
    return SimpleNamespace(x=x, y=y, w=w, h=h, loss=loss, feed={x: [[3, 4]], y: [[1, 1]]})


def step_through(*arguments, **options):
    """A picture for each step, drawn from nothing but JSON."""
    state = json.loads(json.dumps(widgets.graph_stepper(*arguments, **options).state))
    pages = (respond("graph_stepper", state, {"step": step})[1] for step in range(state["step"] + 1))
    return [BeautifulSoup(page, "html.parser") for page in pages]


def names(picture, selector):
    return [node.b.get_text() for node in picture.select(f".tfx-node{selector}")]


def test_feeds_pruning_order_and_shapes(model):
    pictures = step_through(model.loss, {model.h: [[3, 8]], model.y: [[1, 1]]})
    assert names(pictures[0], ".tfx-fed") == ["y", "h"]
    assert {"x", "w", "w/read"} <= set(names(pictures[0], ".tfx-pruned"))
    order = [name for picture in pictures for name in names(picture, "[aria-current]")]
    assert order[:2] == ["sum", "product"] and order[-1] == "loss"
    shapes = [each.select(".tfx-runs .tfx-shapes")[0].get_text().strip() for each in pictures[:2]]
    assert shapes == ["[None, 2]", "[None, 2] → [1, 2]"]
    assert text(pictures[-1], "edge .tfx-value") == "84."


def test_an_unknown_size_is_followed_to_its_cause(tf, model):
    causes = [
        (tf.transpose(model.h), "depends on axis 0 of h:0. The first cause: x can be given any size"),
        (tf.where(model.h > 3), "from values, not only from shapes"),
        (tf.zeros(tf.shape(model.h)), "from the value of Shape"),
        (tf.cond(model.loss > 0, lambda: tf.ones([1]), lambda: tf.ones([2])), "the branches inside"),
    ]
    for tensor, cause in causes:
        assert cause in text(step_through(tensor, model.feed)[-1], "why")


def test_the_backward_pass_gives_the_chain_rules_numbers(tf, model):
    unused = tf.constant(1.0, name="unused")
    last = step_through(model.loss, model.feed, gradients_of=[model.w, unused])
    details = {text(each, "detail").split("back to ")[-1][:1]: text(each, "detail") for each in last}
    assert "used 2 times" in details["h"] and "[[ 7. 17.]]" in details["h"]
    assert "∂loss/∂w" in details["w"] and "[21. 68.]" in details["w"]
    assert "None" in details["u"]


def test_the_learners_graph_and_session_stay_as_they_were(tf, model):
    noise = tf.random_uniform([], seed=1)
    train = tf.train.AdamOptimizer().minimize(model.loss)
    with tf.Session() as session, tf.Session() as untouched:
        session.run(tf.global_variables_initializer())
        model.w.load([5, 6], session)
        assert session.run(noise) == untouched.run(noise)
        nodes = session.graph.get_operations()
        state = widgets.graph_stepper(
            [model.loss, train, noise], model.feed, session=session, gradients_of=model.w
        ).state
        [loss] = (node for node in state["run"]["nodes"] if node["name"] == "loss")
        assert loss["outputs"][0]["value"] == "840." and state["run"]["failure"] is None
        assert session.graph.get_operations() == nodes
        assert session.run(model.w).tolist() == [5, 6] and session.run(noise) == untouched.run(noise)


def test_a_failure_is_shown_at_its_node(tf, model):
    x, y, loss = model.x, model.y, model.loss
    inside = tf.while_loop(lambda i: i < 9, lambda i: i + tf.gather([1], i), [0], name="loop")
    failures = [
        (step_through(loss, {x: [[1, 2]]}), "y", "You must feed a value"),
        (step_through(loss, {x: [1, 2]}), "x", "Cannot feed value of shape"),
        (step_through(loss, {x: np.ones([2, 2]), y: np.ones([3, 2])}), "sum", "Incompatible shapes"),
        (step_through(loss, model.feed, session=tf.Session()), "w/read", "FailedPreconditionError"),
        (step_through(model.w, session=tf.Session()), "w", "FailedPreconditionError"),
        (step_through(inside), "loop", "is not in [0, 1)"),
    ]
    for pictures, node, phrase in failures:
        assert names(pictures[-1], ".tfx-failed")[0].startswith(node) and phrase in text(
            pictures[-1], "error"
        )


def test_gradients_pass_through_a_branch(tf):
    x = tf.placeholder(tf.float32, [], "x")
    y = tf.cond(x > 0, lambda: x * x, lambda: x)
    assert step_through(y, {x: 3}, gradients_of=[x])[-1].select(".tfx-value")[-1].get_text() == "6."


def test_what_is_huge_is_summarised_or_refused(tf):
    chain = [tf.ones([1000, 1000])]
    for _ in range(300):
        chain.append(-chain[-1])
    last = step_through(chain[1])[-1]
    assert "287 more pruned nodes" in text(last, "legend") and len(str(last)) < 30_000
    with pytest.raises(ValueError, match="draws at most 200"):
        widgets.graph_stepper(chain[-1])
    with pytest.raises(ValueError, match="1,002 inputs and outputs"):
        widgets.graph_stepper(tf.split(chain[0], 1000)[0])


def test_fed_text_stays_text(tf):
    words = tf.placeholder(tf.string, [])
    [picture] = step_through(words, {words: "<img src=x>"})
    assert "<img src=x>" in text(picture, "value") and not picture.img


def test_what_cannot_be_stepped_through_is_refused():
    for fetch in (tflite_edu.constant(1), tflite_edu.Variable(1)):
        with pytest.raises(ValueError, match="needs tensors of a graph"):
            widgets.graph_stepper(fetch)
    with pytest.raises(ValueError, match="another version"):
        respond("graph_stepper", {"run": {"version": 2}, "step": 0}, {})
