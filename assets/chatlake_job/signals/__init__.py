"""What shows in the text of a chat that it went badly. No module here uses Spark."""
