"""The tape explorer: `recorder` writes down the walk of a real tape, and `view` draws one step of it."""
