"""What every layer needs: errors, words, limits, child processes, files and the cache."""
