"""Runs the test cases that an operator project brings."""
