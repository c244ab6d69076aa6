"""From source text to something that runs: reading, staging and compiling, for any back end."""
