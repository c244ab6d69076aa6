from figures.board import Figure, figure


@figure(height=300)
def tracks(f: Figure) -> None:
    basics = f.box(10, 110, 140, 80, "Foundations\nlessons 1 to 6", "V", bold=True)
    vector = f.box(190, 110, 140, 80, "The vector unit\nlessons 7 to 9", "V", bold=True)
    operators = f.box(380, 20, 150, 70, "Operators\nlessons 10 to 14", "MTE2", bold=True)
    speed = f.box(380, 110, 150, 80, "Matmul, speed and hardware\nlessons 15 to 17", "M", bold=True)
    practice = f.box(570, 20, 140, 70, "Practice\n28 to 30", "out", bold=True)
    models = f.box(570, 110, 140, 80, "Language models\nlessons 21 to 27", "MTE3", bold=True)
    newer = f.box(570, 210, 140, 70, "Ascend 950\nlessons 18 to 20", "MTE1", bold=True)
    for start, end in ((basics, vector), (vector, speed), (operators, practice), (speed, models)):
        f.arrow(start.right, end.left)
    f.arrow(vector.top, (vector.top[0], operators.left[1]), operators.left)
    f.arrow(speed.bottom, (speed.bottom[0], newer.left[1]), newer.left)
    f.arrow(speed.at(1, 0.15), practice.at(0, 0.9))
    f.text(10, 270, "An arrow leads from what a track needs first", look="faint")
