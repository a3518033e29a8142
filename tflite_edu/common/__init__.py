"""Small tools that the packages above the engine share. Internal."""
