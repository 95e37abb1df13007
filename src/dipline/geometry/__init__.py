"""Sinusoid and plane maths on arrays. Depth grows downward; azimuth runs clockwise, looking down the hole."""
