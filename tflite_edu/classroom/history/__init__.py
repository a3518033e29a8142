"""What earlier runs left in the output folder, so that grading again loses nothing."""
