"""A few ops on images, whose last three axes are rows, columns and channels."""
