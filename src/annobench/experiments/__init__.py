"""Experiments turn datasets into tasks."""
