"""The registry of operations, their arguments, and the transactions in which they run."""
