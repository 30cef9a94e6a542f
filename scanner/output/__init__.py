"""Answers to the terminal and to files. Computes nothing."""
