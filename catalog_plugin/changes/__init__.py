"""What the working tree changes in the catalog, compared with a git ref."""
