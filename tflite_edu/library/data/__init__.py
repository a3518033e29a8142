"""`tf.data`. A dataset is two things: a description of its elements, and a way to produce them.

`dataset.py` works out the first as soon as a method is called. `streams.py` has the second, as plain Python
generators. `handles.py` puts a stream inside a tensor, so that a graph can make one and pass it on.
"""
