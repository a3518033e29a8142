"""What several families share. Nothing here has one of TensorFlow's names."""
