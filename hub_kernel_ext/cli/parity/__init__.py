"""`doctor --parity`: tries everything on the simulator and on the device, for a report that its owner can send us."""
