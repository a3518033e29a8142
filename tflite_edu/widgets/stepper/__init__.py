"""The graph stepper: `recorder` runs a copy of a graph once, and `view` draws any step of that run."""
