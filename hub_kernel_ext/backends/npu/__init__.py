"""The NPU as a back end: CANN's tools and libraries, as CANN's documentation describes them."""
