"""Learning an interpreter's habits from their verdicts, on arrays. It needs no torch, and changes no pick."""
