"""The releases of CANN that the headers can stand in for."""

# As `--cann` takes them, oldest first, with the value of ASC_CANN.
RELEASES = {"8.5": 805, "9.0": 900, "9.1": 901}


def number_of(release: str | None) -> int:
    """0 stands for no release, and accepts whatever any of them accepts."""
    return RELEASES[release] if release else 0


def nearest_release(major: int, minor: int) -> str:
    """To an installed toolkit, which may be older or newer than all of them."""
    reached = [name for name, number in RELEASES.items() if number <= 100 * major + minor]
    return reached[-1] if reached else next(iter(RELEASES))
