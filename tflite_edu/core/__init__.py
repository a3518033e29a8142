"""The machinery under every op. Internal: `tflite_edu.extend` has the parts that you may build on.

A reading path: tensor, op, dispatch, graph, plan, session, autodiff.
"""
