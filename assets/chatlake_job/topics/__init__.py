"""What users ask about, and where the assistant has no answer. No module here uses Spark."""
