"""Exercises that check themselves. These names are public; the modules in this package are internal."""

from tflite_edu.grading.format import BuildGraph, Predict, Rebuild, Repair, Write, mistake, question

__all__ = ["BuildGraph", "Predict", "Rebuild", "Repair", "Write", "mistake", "question"]
