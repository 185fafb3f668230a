"""Measures slices in the projects' own builds."""
