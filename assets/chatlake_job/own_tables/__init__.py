"""The users' own tables: each is one SELECT in a .sql file, over our tables and each other.

`read_files` comes before any table changes, and `refresh` after the derived tables.
"""

from .files import read_files
from .runner import refresh

__all__ = ["read_files", "refresh"]
