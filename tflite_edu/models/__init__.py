"""`tf.keras`: a thin Keras 3, written with the same `tf` names that you use.

To see how training works, read `trainer.py`: `train_step`, and then `fit`. `layer.py` has what a layer is.
"""
