"""PyTorch extensions in a cell. Nothing in this package imports torch before it is asked to."""
