"""What a run looks like: static HTML drawn from its trace, a stable text form, and live controls over both."""

from hub_kernel_ext.views.page import findings_bundle, run_bundle, run_html

__all__ = ["findings_bundle", "run_bundle", "run_html"]
