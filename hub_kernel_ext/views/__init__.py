"""What a run looks like: static HTML and a stable text form, both drawn from its record alone."""
