"""Variables"""

import numpy as np

import tflite_edu as tf
from tflite_edu.grading import Predict, Repair, Write, mistake, question
from tflite_edu.locale import tr

UPDATES = ["assign", "assign_add", "assign_sub"]


def holds(variable, value):
    """Whether one of an answer's variables ends with this value."""
    return variable.last.size == value.size and np.allclose(variable.last.ravel(), value, 1e-4, 1e-4)


class FollowTheBox(Predict):
    """Which value does it hold?

    Give the value of the last line of each piece of code. For a variable, give the value that it holds.
    """

    hints = [
        "`=` changes what a name refers to. Only the `assign` methods change a variable.",
        "An op reads a variable once, and its result never changes afterwards.",
    ]

    @question("value", mistakes={1: "`b = a` makes no copy. How many variables are there?"})
    def two_names():
        """There is one variable, with two names."""
        a = tf.Variable(1)
        b = a
        b.assign_add(4)
        return a

    @question("value", mistakes={5: "`b = b + 4` changes what the name `b` refers to. It assigns nothing."})
    def name_moved():
        """`b` now refers to a tensor, and the variable has not changed."""
        a = tf.Variable(1)
        b = a
        b = b + 4
        return a

    @question("value", mistakes={50: "A result is not computed again when its input changes."})
    def read_earlier():
        """The product was computed while the variable held 1."""
        a = tf.Variable(1)
        b = a * 10
        a.assign(5)
        return b

    @question("value", mistakes={1: "`trainable=False` does not stop the `assign` methods."})
    def not_trainable():
        """Any variable can be assigned to."""
        a = tf.Variable(1, trainable=False)
        a.assign_sub(3)
        return a


class WillItFit(Predict):
    """Will it fit?

    Give the value that the variable holds at the end, or `"error"`.
    """

    hints = [
        "The first value fixes a variable's shape and dtype.",
        "A Python integer can become a float, but a Python float cannot become an integer.",
    ]

    @question("value", mistakes={"error": "These integers are not a tensor yet, so they can become floats."})
    def integers_into_floats():
        """The Python integers take the variable's dtype."""
        v = tf.Variable([0.5, 0.5])
        v.assign([1, 2])
        return v

    @question("value", mistakes={1.5: "Which dtype did the first value give the variable?"})
    def half_onto_one():
        """The variable is always int32, and 0.5 cannot become an int32."""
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
    """The stock that never falls

    This function should subtract each tensor in the list `steps` from the variable that holds a shop's
    stock. But at the end the variable still has its first value. Repair the loop, so that it updates that
    variable.
    """

    require = UPDATES
    hints = [
        "After the first step of the loop, what does the name `stock` refer to?",
        "One of a variable's methods subtracts from its value.",
    ]

    def inputs(rng):
        for count in [2, 5]:
            steps = list(rng.integers(1, 5, (count, 2)).astype(np.float32))
            yield {"start": np.float32([10, 20]), "steps": steps}
        yield {"start": np.float32([0.5]), "steps": [np.float32([-2]), np.float32([0.25])]}

    def starter(start, steps):
        shop = {"stock": tf.Variable(start)}
        stock = shop["stock"]
        for step in steps:
            stock = stock - step
        return shop["stock"]

    def solution(start, steps):
        shop = {"stock": tf.Variable(start)}
        stock = shop["stock"]
        for step in steps:
            stock.assign_sub(step)
        return shop["stock"]

    def method(did, start, steps):
        if not holds(did.variables[0], start - np.sum(steps, axis=0)):
            return tr("The variable from the first line does not end with this value.")
        return None

    @mistake(
        "The variable ends as the last step itself. Each step should be subtracted from it, as `assign_sub` "
        "does."
    )
    def replaces(start, steps):
        stock = tf.Variable(start)
        for step in steps:
            stock.assign(step)
        return stock

    @mistake(
        "The number is right, but no `assign` method was called. `=` only changes what a name refers "
        "to. It does not change the variable."
    )
    def replaces_the_variable(start, steps):
        shop = {"stock": tf.Variable(start)}
        for step in steps:
            shop["stock"] = shop["stock"] - step
        return shop["stock"]


class BankStatement(Repair):
    """A bank statement with no history

    The variable `balance` holds the money in a bank account. This function should return a list of tensors:
    the balance after each of `payments` is added. But every item of the list shows the final balance.
    Repair it.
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

    @mistake("These are the balances before each payment. Copy the value after the update.")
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

    This function should exchange the values that the variables `a` and `b` hold. It tries to save the first
    value in `spare`, but both variables end with the same value. Repair it. Do not change the first line or
    the last line.
    """

    difficulty = "medium"
    require = UPDATES
    hints = [
        "`spare = a` is a second name for the same variable. What does it hold after the next line?",
        "Make `spare` a tensor with the present value of `a`.",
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
            return tr("Leave the first line as it is: `a` begins with `first`, and `b` with `second`.")
        if holds(a, first) and holds(b, second):
            return tr("Each variable still holds what it held at the start. `=` does not change a variable.")
        if not (holds(a, second) and holds(b, first)):
            return tr("The two variables of the first line have not exchanged their values.")
        return None

    @mistake(
        "Both variables end as they began. Copy the value of the one that is assigned first. Then each "
        "must get the other's value."
    )
    def saves_the_other(first, second):
        a, b = tf.Variable(first), tf.Variable(second)
        spare = tf.identity(b)
        b.assign(a)
        b.assign(spare)
        return a, b

    @mistake(
        "The result looks right, but no `assign` method was called. `=` only changes what a name refers "
        "to. It does not change the variable."
    )
    def swaps_the_names(first, second):
        a, b = tf.Variable(first), tf.Variable(second)
        a, b = b, a
        return a, b

    @mistake(
        "Both variables end with the old value of `b`. The value of `a` has to be saved as a tensor, before "
        "`a` changes."
    )
    def no_snapshot(first, second):
        a, b = tf.Variable(first), tf.Variable(second)
        a.assign(b)
        b.assign(a)
        return a, b


class Momentum(Write):
    """A rolling ball

    A ball has a position, and a velocity, which is how far it moves in one step. Make a variable `position`
    that begins at the float32 vector `start`, and a variable `velocity` of the same shape that begins at
    zero. For each tensor in the list `pushes`, update both variables: first set the velocity to
    `0.9 * velocity + push`, and then add the new velocity to the position. Return the position.
    """

    difficulty = "hard"
    require = UPDATES
    hints = [
        "The velocity cannot begin as `0.0`: a variable keeps its first shape. Try `tf.zeros_like(start)`.",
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
        velocity = tf.Variable(tf.zeros_like(start))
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
                return tr(
                    "No variable is updated with the {} at each push. `{} = ...` does not change a "
                    "variable. The `assign` methods do.",
                    name,
                    name,
                )
        return None

    @mistake("The position moves by the old velocity. Update the velocity first.")
    def moves_first(start, pushes):
        position = tf.Variable(start)
        velocity = tf.Variable(tf.zeros_like(start))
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
        "The numbers are right, but no `assign` method was called. `=` only changes what a name "
        "refers to. It changes no variable."
    )
    def moves_the_names(start, pushes):
        position = tf.Variable(start)
        velocity = tf.Variable(tf.zeros_like(start))
        for push in pushes:
            velocity = 0.9 * velocity + push
            position = position + velocity
        return position
