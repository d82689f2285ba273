"""Who is who. Names are matched here, and nowhere else."""
