"""File readers and writers. Units are converted here and nowhere else."""
