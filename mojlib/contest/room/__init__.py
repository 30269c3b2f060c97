"""What the room needs: balloons, printing, readiness and the wall."""

__all__ = ["overview"]
