"""A CPU stand-in for the CANN toolkit: the same header names, and a library with ACL's C ABI.

The package is private to ascendc-hub. Its Python only describes the chips, and says how to build the C++.
"""
