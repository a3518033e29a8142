"""Fourier transforms, and cutting a signal into frames. This package is imported on first use."""
