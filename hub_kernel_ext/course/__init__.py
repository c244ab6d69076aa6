"""The course: exercises, grading, progress, and the notebooks as they are handed out."""
