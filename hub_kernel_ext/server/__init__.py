"""What the course adds to the Jupyter server that `ascendc-hub lab` starts."""
