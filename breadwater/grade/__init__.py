"""Submissions in; gradebook and reports out."""
