"""From source text to something that runs: reading, staging, compiling and caching."""
