"""Virtual Judge: having another judge grade a run, through a robot account. One adapter for each kind."""

__all__ = ["adapter", "adapters", "judges"]
