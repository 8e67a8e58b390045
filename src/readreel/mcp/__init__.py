"""The queries as tools of the Model Context Protocol."""
