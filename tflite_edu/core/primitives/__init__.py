"""What an op is, how its kernel is run, and how a listener hears of it."""
