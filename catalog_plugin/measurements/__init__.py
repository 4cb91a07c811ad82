"""The file in which measured runs are saved."""
