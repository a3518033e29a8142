"""Seeded whole programs: nested functions, branches, loops, variables, tapes and random numbers.

A program is the source of `main(x, n)`, with helper functions and two variables, `v` and `w`. Every float is
a vector of two, kept small by tanh. This file needs only Python 3.7, so that 1.15 can run it too.
"""

import random


class ProgramWriter:
    """With `statements`, control flow is Python's, for AutoGraph. Without, it is `tf.cond` and the like."""

    def __init__(self, seed, statements=True, draws=False, updates=True, tapes=True):
        self.rng = random.Random(seed)
        self.statements, self.draws, self.updates, self.tapes = statements, draws, updates, tapes
        self.helpers = []
        self.count = 0

    def fresh(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def value(self, depth=2):
        pick = self.rng.choice
        if not depth:
            return pick(
                ["a", "b", "a", "b", "v * 1", "w * 1", f"tf.constant([{self.rng.randint(1, 9) / 10}, -0.3])"]
            )
        x, y = self.value(depth - 1), self.value(depth - 1)
        forms = [
            f"tf.tanh({x} + {y})",
            f"({x}) * tf.cos({y})",
            f"tf.sin({x}) - 0.5 * {y}",
            f"tf.gather(v, [1, 1]) * tf.tanh({x})",
            f"tf.map_fn(lambda e: tf.sin(e * w[0]), {x})",
            f"tf.scan(lambda t, e: tf.tanh(t * e + 0.3), {x})",
            *(f"{name}({x}, {y}, n)" for name in self.helpers * 2),
            *[f"tf.random.uniform([2]) * {x}", f"tf.random.normal([2], seed=4) * 0.3 + {x}"] * self.draws,
        ]
        return pick(forms)

    def condition(self):
        tests = [
            f"{self.rng.choice('ab')}[0] > {self.rng.choice([-0.213, 0.117, 0.391])}",
            f"n > {self.rng.randint(0, 3)}",
        ]
        if self.statements and self.rng.random() < 0.4:
            return self.rng.choice(["{} and {}", "{} or not {}"]).format(*tests)
        return self.rng.choice(tests)

    def block(self, depth, in_a_loop=False):
        return [line for _ in range(self.rng.randint(1, 2)) for line in self.step(depth, in_a_loop)]

    def step(self, depth, in_a_loop):
        kinds = (
            ["set", "set"]
            + ["tape"] * self.tapes
            + ["update"] * self.updates
            + ["branch", "branch", "loop"] * bool(depth)
        )
        kind, name = self.rng.choice(kinds), self.rng.choice("ab")
        if kind == "set":
            return [f"{name} = {self.value(self.rng.randint(1, 2))}"]
        if kind == "update":
            update = (
                f"{self.rng.choice('vw')}.{self.rng.choice(['assign', 'assign_add'])}(0.3 * tf.tanh({name}))"
            )
            later = self.fresh("u")
            return self.rng.choice(
                [[update], [f"{later} = {update}", "v.assign(v * 0.9)", f"{name} = {name} * tf.cos({later})"]]
            )
        if kind == "tape":
            tape, y = self.fresh("tape"), self.fresh("y")
            slope = f"tf.convert_to_tensor({tape}.gradient({y}, {self.rng.choice([name, 'v'])}))"
            body = [f"{tape}.watch({name})", f"{y} = {self.value(1)} + {name} * v"]
            return [f"with tf.GradientTape() as {tape}:", *indented(body), f"{name} = tf.tanh({slope})"]
        return getattr(self, kind)(depth - 1, in_a_loop)

    def branch(self, depth, in_a_loop):
        test = self.condition()
        if self.statements:
            jump = [self.rng.choice(["break", "continue"])] if in_a_loop and self.rng.random() < 0.5 else []
            other = ["else:", *indented(self.block(depth, in_a_loop))] if self.rng.random() < 0.6 else []
            return [f"if {test}:", *indented(self.block(depth, in_a_loop) + jump), *other]
        first, second = self.fresh("then"), self.fresh("other")
        lines = [
            line
            for each in (first, second)
            for line in [f"def {each}(a=a, b=b):", *indented([*self.block(depth), "return a, b"])]
        ]
        return [*lines, f"a, b = tf.cond({test}, {first}, {second})"]

    def loop(self, depth, _in_a_loop):
        i = self.fresh("i")
        # TensorFlow overlaps the rounds of a loop, and then it is chance which round gets which draw.
        option = f"parallel_iterations={1 if self.draws else 10}"
        if not self.statements:
            body = [*self.block(depth), f"return {i} + 1, a, b"]
            return [
                f"def body{i}({i}, a, b):",
                *indented(body),
                f"_, a, b = tf.while_loop(lambda i, a, b: i < n, body{i}, (0, a, b), {option})",
            ]
        kind = self.rng.choice(["range", "rows", "while", "python"])
        body = self.block(depth, kind != "python")
        first = [f"tf.autograph.experimental.set_loop_options({option})"] * self.draws
        if kind == "while":
            return [f"{i} = tf.constant(0)", f"while {i} < n:", *indented([*first, f"{i} += 1", *body])]
        if kind == "rows":
            return [f"for {i} in tf.stack([a, b]):", *indented([*first, f"a = a * tf.cos({i})", *body])]
        return [f"for {i} in {'tf.range(n)' if kind == 'range' else 'range(2)'}:", *indented(first + body)]

    def program(self):
        lines = []
        for _ in range(self.rng.randint(0, 2)):
            name = self.fresh("helper")
            early = (
                [f"if {self.condition()}:", "    return b"]
                if self.statements and self.rng.random() < 0.4
                else []
            )
            lines += ["@decorate"] * (self.rng.random() < 0.6)
            lines += [f"def {name}(a, b, n):", *indented([*early, *self.block(1), "return tf.tanh(a + b)"])]
            self.helpers.append(name)
        body = ["a, b = x, x * w", *self.block(2), *self.block(1), "return a, b"]
        return "\n".join([*lines, "@decorate", "def main(x, n):", *indented(body)]) + "\n"


def indented(lines):
    return ["    " + line for line in lines]


_START = "tf.random.set_seed(7); v, w = tf.Variable([0.5, -0.2]), tf.Variable([0.8, 1.1])\n"
_CALLS = """result = []
for n in (2, 0):
    x = tf.constant([0.3, -0.6])
    with tf.GradientTape() as tape:
        tape.watch(x)
        a, b = main(x, tf.constant(n))
    found = tape.gradient([a, b], [x, v, w], unconnected_gradients="zero")
    result.append([a, b, v * 1, w * 1, [tf.convert_to_tensor(each) for each in found]])
"""
_IN_A_SESSION = """x, n = tf.placeholder(tf.float32, [2]), tf.placeholder(tf.int32, [])
a, b = main(x, n)
found = tf.gradients([a, b], [x, v, w], unconnected_gradients="zero")
slopes = [tf.convert_to_tensor(each) for each in found]
session = tf.Session()
session.run(tf.global_variables_initializer())
result = [session.run(each, {x: [0.3, -0.6], n: count}) for count in (2, 0) for each in (a, [b, slopes])]
"""


def case(seed, traced=True, draws=False):
    """A program of 2.21, as a case of tests/conformance."""
    program = ProgramWriter(seed, statements=seed % 3 > 0, draws=draws).program()
    decorate = f"decorate = {'tf.function' if traced else 'lambda f: f'}\n"
    return _case(f"{seed}-{traced}-{draws}", "2.21", _START + decorate + program + _CALLS)


def old_case(seed):
    """A program of 1.15. It has no updates, since there their order is left open, and no tapes."""
    writer = ProgramWriter(seed, statements=False, updates=False, tapes=False)
    start = "v, w = tf.Variable([0.5, -0.2]), tf.Variable([0.8, 1.1])\ndecorate = lambda f: f\n"
    return _case(f"{seed}-old", "1.15", start + writer.program() + _IN_A_SESSION)


def _case(name, release, code):
    return {"id": f"drawn/{name}", "release": release, "code": code, "source": True}
