"""Puts the public tables into words and pictures. Nothing here computes a figure."""
