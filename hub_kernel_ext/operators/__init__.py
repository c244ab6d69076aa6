"""Operator projects and aclnn calls."""
