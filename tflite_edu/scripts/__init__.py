"""Run a TensorFlow script, unchanged, on this engine. Internal: the public face is `tflite-edu run`."""
