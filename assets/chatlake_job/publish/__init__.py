"""What a run tells the outside: its summary, and its own lineage event."""
