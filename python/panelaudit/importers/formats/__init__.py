"""One module for each format. Its `read` yields the questions and answers of one file."""
