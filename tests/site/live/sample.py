"""A short book with one of each kind of cell."""

import inspect

from tests.site.tiny import write_book
from tflite_edu import widgets

CHAPTER = """
```{code-cell}
import tflite_edu as tf
from tflite_edu import widgets

x = tf.constant(6)
```

```{code-cell}
:tags: [raises-exception]
tf.constant([1, 2, 3]) + tf.constant([1, 2])
```

```{code-cell}
:tags: [needs-bfloat16]
print(tf.constant(1.0, tf.bfloat16))
```

```{code-cell}
print("built", int(x * 7))  # </script><!--
```

```{code-cell}
:tags: [hide-output]
print("folded", int(x))
```

```{code-cell}
widgets.clipping(release="1.8", bounds="row")
```

## Exercises

<!-- exercises: clipping.relu6 -->
"""


_GRAPH = """
import tflite_edu.compat.v1 as tf1
from tflite_edu import widgets

with tf1.Graph().as_default():
    total = tf1.constant(2.0) * 3.0 + 1.0
"""


def write_sample(folder):
    """The second chapter has every explorer. One that cannot do without an argument wants a tensor."""
    calls = [
        f"widgets.{name}({'' if _has_defaults(getattr(widgets, name)) else 'total'})"
        for name in widgets.__all__
    ]
    cells = "".join(f"```{{code-cell}}\n{code.strip()}\n```\n\n" for code in [_GRAPH, *calls])
    return write_book(folder, chapter=CHAPTER, explorers=cells)


def _has_defaults(function):
    parameters = inspect.signature(function).parameters.values()
    return all(each.default is not each.empty or each.kind is each.VAR_POSITIONAL for each in parameters)
