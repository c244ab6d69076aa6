"""What happened, as typed data: findings, traces and runs. Nothing here builds, runs or draws."""
