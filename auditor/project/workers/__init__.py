"""Getting many claims judged: in this process, in worker processes, or on a cluster."""
