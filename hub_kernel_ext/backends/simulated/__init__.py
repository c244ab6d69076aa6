"""The simulator as a back end: the host's C++ compiler, our headers and our ACL library."""
