from figures.board import Figure, figure


@figure(height=200)
def two_back_ends(f: Figure) -> None:
    cell = f.box(10, 30, 90, 60, "a launch")
    simulator = f.box(140, 30, 170, 60, "the simulator, on a copy of the arrays", "in")
    device = f.box(400, 30, 150, 60, "the NPU, with bisheng's build", "V")
    verdict = f.box(590, 30, 120, 60, "the verdict", "out")
    f.arrow(cell.right, simulator.left)
    f.arrow(simulator.right, device.left)
    f.label((355, 60), "above", "no error")
    f.arrow(device.right, verdict.left)
    f.label(device, "above", "values, and a measured time", size=12, look="faint")
    stopped = f.box(80, 140, 220, 48, "an error names its line, and the NPU is left alone", "bad")
    f.arrow((190, 90), stopped.top, look="wrong")
    f.arrow((280, 90), (280, 116), (650, 116), verdict.bottom, dashed=True)
    f.label((480, 116), "below", "warnings, pictures and an estimate", size=12, look="faint")
