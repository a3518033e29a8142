"""Variables"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Predict, Repair, Write, mistake, question

UPDATES = ["assign", "assign_add", "assign_sub"]


def holds(variable, value):
    """Whether one of an answer's variables ends with this value."""
    return variable.last.size == value.size and np.allclose(variable.last.ravel(), value, 1e-4, 1e-4)


class FollowTheBox(Predict):
    """Follow the box

    Give the value of the last line of each. For a variable, give what it holds.
    """

    hints = [
        "`=` moves a Python name. Only the `assign` methods change what is in a variable.",
        "An op reads a variable once, and its result never changes afterwards.",
    ]

    @question("value", mistakes={1: "`b = a` makes no copy. How many variables are there?"})
    def two_names():
        """There is one variable, with two names."""
        a = tf.Variable(1)
        b = a
        b.assign_add(4)
        return a

    @question("value", mistakes={5: "`b = b + 4` moves the name `b`. It puts nothing in the box."})
    def name_moved():
        """`b` now names a tensor, and the variable is untouched."""
        a = tf.Variable(1)
        b = a
        b = b + 4
        return a

    @question("value", mistakes={50: "A result is not worked out again when its input changes."})
    def read_earlier():
        """The product was computed while the variable held 1."""
        a = tf.Variable(1)
        b = a * 10
        a.assign(5)
        return b

    @question("value", mistakes={1: "`trainable` is a message to training code, not a lock."})
    def not_trainable():
        """Any variable can be assigned to."""
        a = tf.Variable(1, trainable=False)
        a.assign_sub(3)
        return a


class WillItFit(Predict):
    """Will it fit?

    Give the value that the variable ends up with, or `"error"`.
    """

    hints = [
        "The first value fixes a variable's shape and dtype.",
        "A Python integer can become a float, but a Python float cannot become an integer.",
    ]

    @question("value", mistakes={"error": "These integers are not a tensor yet, so they can adapt."})
    def integers_into_floats():
        """The Python integers take the variable's dtype."""
        v = tf.Variable([0.5, 0.5])
        v.assign([1, 2])
        return v

    @question("value", mistakes={1.5: "Which dtype did the first value give the variable?"})
    def half_onto_one():
        """The variable is int32 for life, and 0.5 cannot become an int32."""
        v = tf.Variable(1)
        v.assign_add(0.5)
        return v

    @question("value", mistakes={(1, 2, 3): "A variable does not grow."})
    def one_more_value():
        """The shape is fixed at two values."""
        v = tf.Variable([1, 2])
        v.assign([1, 2, 3])
        return v

    @question("value", mistakes={"error": "`v[1] = 7` would fail, but this calls `assign`."})
    def one_element():
        """A part of a variable has an `assign` of its own."""
        v = tf.Variable([1, 2])
        v[1].assign(7)
        return v


class LostUpdates(Repair):
    """The model that never learns

    This function should subtract each of `steps` from the model's weight. But the model comes back just as
    it went in. Repair the loop, so that it updates the variable.
    """

    require = UPDATES
    hints = [
        "After the first turn of the loop, what does the name `weight` refer to?",
        "One of a variable's methods subtracts from its contents.",
    ]

    def inputs(rng):
        for count in [2, 5]:
            steps = list(rng.integers(1, 5, (count, 2)).astype(np.float32))
            yield {"start": np.float32([10, 20]), "steps": steps}
        yield {"start": np.float32([0.5]), "steps": [np.float32([-2]), np.float32([0.25])]}

    def starter(start, steps):
        model = {"weight": tf.Variable(start)}
        weight = model["weight"]
        for step in steps:
            weight = weight - step
        return model["weight"]

    def solution(start, steps):
        model = {"weight": tf.Variable(start)}
        weight = model["weight"]
        for step in steps:
            weight.assign_sub(step)
        return model["weight"]

    def method(did, start, steps):
        if not holds(did.variables[0], start - np.sum(steps, axis=0)):
            return "The variable that the model began with does not end with this value."
        return None

    @mistake(
        "The weight ends as the last step itself. Each step should be subtracted from it, as `assign_sub` "
        "does."
    )
    def replaces(start, steps):
        weight = tf.Variable(start)
        for step in steps:
            weight.assign(step)
        return weight

    @mistake(
        "The number is right, but no `assign` method was called. `=` only moves a name, and leaves the "
        "variable as it was."
    )
    def replaces_the_variable(start, steps):
        model = {"weight": tf.Variable(start)}
        for step in steps:
            model["weight"] = model["weight"] - step
        return model["weight"]


class BankStatement(Repair):
    """A statement with no history

    This function should return a list of tensors: the balance after each of `payments`. Every line of the
    statement shows the final balance instead. Repair it.
    """

    difficulty = "medium"
    hints = [
        "How many different objects are in the list?",
        "Append a tensor with the variable's present value. `tf.identity` makes one.",
    ]

    def inputs(rng):
        for count in [3, 5]:
            yield {"payments": list(rng.integers(1, 50, count).astype(np.float32))}
        yield {"payments": list(np.float32([2.5, -10, 0.25]))}

    def starter(payments):
        balance = tf.Variable(0.0)
        statement = []
        for payment in payments:
            balance.assign_add(payment)
            statement.append(balance)
        return statement

    def solution(payments):
        balance = tf.Variable(0.0)
        statement = []
        for payment in payments:
            balance.assign_add(payment)
            statement.append(tf.identity(balance))
        return statement

    @mistake("These are the balances before each payment. Take the snapshot after the update.")
    def one_step_behind(payments):
        balance = tf.Variable(0.0)
        statement = []
        for payment in payments:
            statement.append(tf.identity(balance))
            balance.assign_add(payment)
        return statement

    @mistake(
        "Every line still shows the final balance. Probably each is the variable itself, which is also what "
        "`assign_add` returns."
    )
    def keeps_the_update(payments):
        balance = tf.Variable(0.0)
        return [balance.assign_add(payment) for payment in payments]

    @mistake(
        "The balances are right, but they are NumPy values, and this list should hold tensors. Which op "
        "makes a copy?"
    )
    def numpy_snapshots(payments):
        balance = tf.Variable(0.0)
        return [balance.assign_add(payment).numpy() for payment in payments]


class SwapContents(Repair):
    """Swap two variables

    This function should exchange the *contents* of the variables `a` and `b`. It uses a spare name, as the
    textbooks say, and still ends with the same value in both. Repair it, leaving the first and last lines.
    """

    difficulty = "medium"
    require = UPDATES
    hints = [
        "`spare = a` is a second name for the same box. What is in that box after the next line?",
        "Put a snapshot of `a` in `spare`.",
    ]

    def inputs(rng):
        for size in [1, 3]:
            first, second = rng.permutation(2 * size).reshape(2, size).astype(np.float32)
            yield {"first": first, "second": second}

    def starter(first, second):
        a, b = tf.Variable(first), tf.Variable(second)
        spare = a
        a.assign(b)
        b.assign(spare)
        return a, b

    def solution(first, second):
        a, b = tf.Variable(first), tf.Variable(second)
        spare = tf.identity(a)
        a.assign(b)
        b.assign(spare)
        return a, b

    def method(did, first, second):
        a, b = did.variables[:2]
        if not (np.array_equal(a.first, first) and np.array_equal(b.first, second)):
            return "Leave the first line as it is: `a` begins with `first`, and `b` with `second`."
        if holds(a, first) and holds(b, second):
            return "Each variable still holds what it held at the start. `=` only moves a name."
        if not (holds(a, second) and holds(b, first)):
            return "The two variables of the first line have not exchanged contents."
        return None

    @mistake(
        "Both variables end as they began. The snapshot has to be of the one that is overwritten first, and "
        "each has to get the other's value."
    )
    def saves_the_other(first, second):
        a, b = tf.Variable(first), tf.Variable(second)
        spare = tf.identity(b)
        b.assign(a)
        b.assign(spare)
        return a, b

    @mistake(
        "The result looks right, but no `assign` method was called. `=` only moves a name, and leaves the "
        "variable as it was."
    )
    def swaps_the_names(first, second):
        a, b = tf.Variable(first), tf.Variable(second)
        a, b = b, a
        return a, b

    @mistake(
        "Both variables end with the old contents of `b`. Those of `a` have to be saved as a tensor, before "
        "`a` changes."
    )
    def no_snapshot(first, second):
        a, b = tf.Variable(first), tf.Variable(second)
        a.assign(b)
        b.assign(a)
        return a, b


class Momentum(Write):
    """A ball with momentum

    Many optimisers keep a second variable beside each weight. Make a variable `position` that begins at
    the float32 vector `start`, and a variable `velocity` of the same shape that begins at zero. For each
    tensor in the list `pushes`, first set the velocity to `0.9 * velocity + push`, and then add the new
    velocity to the position. Return the position.
    """

    difficulty = "hard"
    require = UPDATES
    hints = [
        "The velocity cannot begin as `0.0`: a variable keeps its first shape. Try `start * 0`.",
        "One update replaces a value, and the other adds to one. Their order matters.",
    ]

    def inputs(rng):
        yield {"start": np.float32([0, 5]), "pushes": [np.float32([10, -10]), np.float32([0, 0])]}
        start, *pushes = rng.integers(1, 9, (6, 3)).astype(np.float32)
        yield {"start": start, "pushes": pushes}

    def starter(start, pushes):
        return ...

    def solution(start, pushes):
        position = tf.Variable(start)
        velocity = tf.Variable(start * 0)
        for push in pushes:
            velocity.assign(0.9 * velocity + push)
            position.assign_add(velocity)
        return position

    def method(did, start, pushes):
        velocity, position = np.zeros_like(start), start
        for push in pushes:
            velocity = 0.9 * velocity + push
            position = position + velocity
        updated = [variable for variable in did.variables if variable.writes >= len(pushes)]
        for name, value in [("velocity", velocity), ("position", position)]:
            if not any(holds(variable, value) for variable in updated):
                return (
                    f"No variable is updated with the {name} at each push. "
                    f"`{name} = ...` would only move the name. The `assign` methods change a variable."
                )
        return None

    @mistake("The position moves by the old velocity. Update the velocity first.")
    def moves_first(start, pushes):
        position = tf.Variable(start)
        velocity = tf.Variable(start * 0)
        for push in pushes:
            position.assign_add(velocity)
            velocity.assign(0.9 * velocity + push)
        return position

    @mistake(
        "A scalar variable is given a vector here. A variable keeps its first shape, so it has to begin with "
        "the shape of `start`."
    )
    def scalar_velocity(start, pushes):
        position = tf.Variable(start)
        velocity = tf.Variable(0.0)
        for push in pushes:
            velocity.assign(0.9 * velocity + push)
            position.assign_add(velocity)
        return position

    @mistake(
        "The numbers are right, but no `assign` method was called. `=` only moves a name, and changes no "
        "variable."
    )
    def moves_the_names(start, pushes):
        position = tf.Variable(start)
        velocity = tf.Variable(start * 0)
        for push in pushes:
            velocity = 0.9 * velocity + push
            position = position + velocity
        return position
