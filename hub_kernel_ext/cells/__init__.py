"""What a cell becomes once it is built, and the names that it takes."""
