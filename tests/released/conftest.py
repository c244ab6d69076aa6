# The tests run its notebooks themselves.
collect_ignore = ["991791a"]
