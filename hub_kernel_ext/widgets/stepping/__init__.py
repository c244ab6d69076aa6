"""What `step` records, and how it shows one moment of that."""
